"""The Cockpit: the capabilities' results, as pages for a person who runs several agents."""

import json
from collections.abc import Callable
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import board as board_of
from majordomus.capabilities import evidence as promises
from majordomus.capabilities import layer, notes
from majordomus.capabilities import sessions as history
from majordomus.capabilities import worktrees as checkouts
from majordomus.capabilities.call import Call
from majordomus.layer.paths import GUARANTEES, RULES, shown_path
from majordomus.server.pages import Pages
from majordomus.state.faults import recent_faults


def add_cockpit(pages: Pages) -> None:
    served = pages.served

    async def show(request: Request, name: str, title: str, read: Callable[[Call], Any]) -> HTMLResponse:
        return pages.render(request, name, {"title": title, **await served.call(served.person(), "http", read)})

    @pages.page("/cockpit", "Cockpit")
    async def board(request: Request) -> HTMLResponse:
        """Who works where and on what, what collides, and what waits for you."""
        return await show(request, "board", "Cockpit", _at_a_glance)

    @pages.page("/cockpit/handovers", "Handovers")
    async def handovers(request: Request) -> HTMLResponse:
        """What sessions have left for the next one."""
        return await show(request, "handovers", "Handovers", lambda call: notes.handovers(call, 40))

    @pages.page("/cockpit/decisions", "Decisions")
    async def decisions(request: Request) -> HTMLResponse:
        """Decisions, and questions with their answers."""
        return await show(
            request,
            "decisions",
            "Decisions",
            lambda call: {**notes.decisions(call, 100), **notes.questions(call, 50)},
        )

    @pages.page("/cockpit/sessions", "Sessions")
    async def sessions(request: Request) -> HTMLResponse:
        """What each session was told, and how far git has moved since."""
        return await show(request, "sessions", "Sessions", _sessions_with_labels)

    @pages.page("/cockpit/sessions/{number}")
    async def session(request: Request, number: int) -> HTMLResponse:
        return await show(request, "session", "Session", lambda call: history.session(call, f"#{number}"))

    @pages.page("/cockpit/worktrees", "Worktrees")
    async def worktrees(request: Request) -> HTMLResponse:
        """Each checkout, its distance from the trunk, and who is in it."""
        return await show(request, "worktrees", "Worktrees", checkouts.worktrees)

    @pages.page("/cockpit/rules", "Rules")
    async def rules(request: Request) -> HTMLResponse:
        """The rules that every agent is given."""
        return await show(request, "rules", "Rules", lambda call: {**layer.rules(call), **_layer_paths(call)})

    @pages.page("/cockpit/rules/{name:path}")
    async def rule(request: Request, name: str) -> HTMLResponse:
        return await show(request, "rule", "Rule", lambda call: {"rule": layer.rule(call, name)})

    @pages.page("/cockpit/evidence", "Evidence")
    async def evidence(request: Request) -> HTMLResponse:
        """Each promise, and whether a recorded run proves it for this tree."""
        return await show(
            request, "evidence", "Evidence", lambda call: {**promises.evidence(call), **_layer_paths(call)}
        )

    @pages.page("/cockpit/health", "Health")
    async def health(request: Request) -> HTMLResponse:
        """What `majordomus doctor` finds in the repository."""
        arguments = ("doctor", "--repository-only", "--format", "json")
        return await show(request, "health", "Health", lambda call: json.loads(served.command(call.folder, *arguments)))


def _layer_paths(call: Call) -> dict[str, str]:
    root = call.checkout.root
    return {"rules_folder": shown_path(root, RULES), "guarantees_file": shown_path(root, GUARANTEES)}


def _at_a_glance(call: Call) -> dict[str, Any]:
    board = board_of.peers(call)
    attached = [peer for peer in board["peers"] if peer["attached"]]
    return {
        **board,
        **notes.questions(call, 0),
        **notes.handovers(call, 3),
        "peers": attached,
        "told": {peer["id"]: history.briefing(call, f"#{peer['id']}")["briefing"] for peer in attached},
        "faults": len(recent_faults(call.checkout.state_dir)),
    }


def _sessions_with_labels(call: Call) -> dict[str, Any]:
    found = history.sessions(call)["sessions"]
    return {
        "sessions": found,
        "told": {one["id"]: history.briefing(call, f"#{one['id']}")["briefing"] for one in found},
    }
