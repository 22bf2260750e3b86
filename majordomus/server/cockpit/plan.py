"""The pages of the plan."""

from majordomus.server.pages import Pages


def add(pages: Pages) -> None:
    pass
