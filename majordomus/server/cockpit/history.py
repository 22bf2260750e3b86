"""The pages of what has happened: sessions, handovers, decisions and questions, and the search over them."""

from collections.abc import Callable, Mapping
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import sessions as history
from majordomus.capabilities.call import Call
from majordomus.server.pages import Pages
from majordomus.state.browsing import Wanted
from majordomus.views import history_pages
from majordomus.workspace import Workspace


def add(pages: Pages) -> None:
    async def show(
        request: Request, template: str, title: str, read: Callable[[Workspace], Mapping[str, Any]]
    ) -> HTMLResponse:
        def values(call: Call) -> Mapping[str, Any]:
            call.prepare(writes=False)
            return read(call.space)

        return await pages.show(request, template, title, values)

    @pages.page("/cockpit/handovers", "Handovers")
    async def handovers(request: Request) -> HTMLResponse:
        """What each branch's next session will get, and all that sessions have left."""
        wanted, branches = _wanted(request), _page(request, "branches")
        return await show(request, "handovers", "Handovers", lambda at: history_pages.handovers(at, wanted, branches))

    @pages.page("/cockpit/handovers/{number}")
    async def handover(request: Request, number: int) -> HTMLResponse:
        return await show(request, "handover", f"Handover {number}", lambda at: history_pages.handover(at, number))

    @pages.page("/cockpit/decisions", "Decisions")
    async def decisions(request: Request) -> HTMLResponse:
        """Decisions, and questions with their answers."""
        wanted = _wanted(request)
        asked = wanted._replace(state=request.query_params.get("asked", ""), page=_page(request, "questions"))
        return await show(request, "decisions", "Decisions", lambda at: history_pages.decisions(at, wanted, asked))

    @pages.page("/cockpit/decisions/{number}")
    async def decision(request: Request, number: int) -> HTMLResponse:
        return await show(request, "decision", f"Decision {number}", lambda at: history_pages.decision(at, number))

    @pages.page("/cockpit/questions/{number}")
    async def question(request: Request, number: int) -> HTMLResponse:
        return await show(request, "question", f"Question {number}", lambda at: history_pages.question(at, number))

    @pages.page("/cockpit/sessions", "Sessions")
    async def sessions(request: Request) -> HTMLResponse:
        """Past and present sessions, and what each was told."""
        return await show(request, "sessions", "Sessions", lambda at: history_pages.sessions(at, _wanted(request)))

    @pages.page("/cockpit/sessions/{number}")
    async def session(request: Request, number: int) -> HTMLResponse:
        def story(call: Call) -> dict[str, Any]:
            found = history.session(call, f"#{number}")
            return {**found, **history_pages.session(call.space, found)}

        return await pages.show(request, "session", "Session", story)

    @pages.page("/cockpit/search", "Search")
    async def search(request: Request) -> HTMLResponse:
        """One search over sessions, tasks, handovers, decisions and questions."""
        wanted, kind = _wanted(request), request.query_params.get("kind", "")
        return await show(request, "search", "Search", lambda at: history_pages.search(at, wanted, kind))


def _wanted(request: Request) -> Wanted:
    text, state, branch, provider = (
        request.query_params.get(name, "").strip() for name in ("q", "state", "branch", "provider")
    )
    return Wanted(text, state, branch, provider, _page(request, "page"))


def _page(request: Request, name: str) -> int:
    given = request.query_params.get(name, "")
    return int(given[:9]) if given.isdecimal() else 1
