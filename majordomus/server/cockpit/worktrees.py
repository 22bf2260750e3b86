"""The page of the checkouts."""

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import worktrees as checkouts
from majordomus.server.pages import Pages


def add(pages: Pages) -> None:
    @pages.page("/cockpit/worktrees", "Worktrees")
    async def worktrees(request: Request) -> HTMLResponse:
        """Each checkout, whether its work has landed, and whether it is safe to remove."""
        return await pages.show(request, "worktrees", "Worktrees", checkouts.worktrees)
