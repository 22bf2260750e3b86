"""The pages of what has happened: sessions, handovers and decisions."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import notes
from majordomus.capabilities import sessions as history
from majordomus.capabilities.call import Call
from majordomus.server.pages import Pages


def add(pages: Pages) -> None:
    @pages.page("/cockpit/handovers", "Handovers")
    async def handovers(request: Request) -> HTMLResponse:
        """What sessions have left for the next one."""
        return await pages.show(request, "handovers", "Handovers", lambda call: notes.handovers(call, 40))

    @pages.page("/cockpit/decisions", "Decisions")
    async def decisions(request: Request) -> HTMLResponse:
        """Decisions, and questions with their answers."""
        return await pages.show(
            request, "decisions", "Decisions", lambda call: {**notes.decisions(call, 100), **notes.questions(call, 50)}
        )

    @pages.page("/cockpit/sessions", "Sessions")
    async def sessions(request: Request) -> HTMLResponse:
        """What each session was told, and how far git has moved since."""
        return await pages.show(request, "sessions", "Sessions", _sessions_with_labels)

    @pages.page("/cockpit/sessions/{number}")
    async def session(request: Request, number: int) -> HTMLResponse:
        return await pages.show(request, "session", "Session", lambda call: history.session(call, f"#{number}"))


def _sessions_with_labels(call: Call) -> dict[str, Any]:
    found = history.sessions(call)["sessions"]
    return {
        "sessions": found,
        "told": {one["id"]: history.briefing(call, f"#{one['id']}")["briefing"] for one in found},
    }
