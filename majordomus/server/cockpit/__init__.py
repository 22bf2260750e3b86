"""The Cockpit: the capabilities' results as pages, for a person who runs several agents."""

from majordomus.server.cockpit import actions, board, history, layer, plan, runs, worktrees
from majordomus.server.pages import Pages


def add_cockpit(pages: Pages) -> None:
    """The navigation has the pages in this order."""
    for module in (board, plan, runs, worktrees, history, layer, actions):
        module.add(pages)
