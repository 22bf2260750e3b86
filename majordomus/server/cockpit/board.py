"""The board's page."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import board as board_of
from majordomus.capabilities import notes
from majordomus.capabilities import sessions as history
from majordomus.capabilities.call import Call
from majordomus.server.pages import Pages
from majordomus.state.faults import recent_faults


def add(pages: Pages) -> None:
    @pages.page("/cockpit", "Board")
    async def board(request: Request) -> HTMLResponse:
        """What needs you, and who works where."""
        return await pages.show(request, "board", "Cockpit", _at_a_glance)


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
