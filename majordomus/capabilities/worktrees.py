"""The repository's checkouts: seeing which can go, and removing them."""

import os

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TYPED, capability
from majordomus.errors import Refusal
from majordomus.git.checkout import real_path
from majordomus.views.json_types import Worktrees
from majordomus.views.worktree_list import refusal_text, worktree_json
from majordomus.worktrees import removing
from majordomus.worktrees.removing import Pruned, Removal
from majordomus.worktrees.survey import survey


@capability("read", ROUTE)
def worktrees(call: Call) -> Worktrees:
    """Each checkout with its branch, its changes and its peers, whether it has landed, and whether it can go."""
    return {"trunk": call.space.branches.tips.trunk, "worktrees": [worktree_json(one) for one in survey(call.space)]}


@capability("files", TYPED)
def worktree_remove(call: Call, name: str, force: bool = False) -> Removal:
    """Remove a checkout, unless work would be lost."""
    if not (removal := removing.remove(call.space, name, force=force)).is_removed:
        raise Refusal(refusal_text(removal))
    return removal


@capability("read", TYPED)
def worktree_prunable(call: Call) -> list[Pruned]:
    """The checkouts that have landed, and what pruning would do with each."""
    return removing.prunable(call.space, _callers_folders(call))


@capability("files", TYPED)
def worktree_prune(call: Call) -> list[Pruned]:
    """Remove the checkouts that have landed, and are safe to remove."""
    return removing.prune(call.space, _callers_folders(call))


def _callers_folders(call: Call) -> list[str]:
    """The call's checkout and the current folder, which differ under `--repo`."""
    return [call.checkout.root, real_path(os.getcwd())]
