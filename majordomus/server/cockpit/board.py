"""The board's page."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import board as board_of
from majordomus.capabilities.call import Call
from majordomus.server.pages import Pages
from majordomus.state.faults import recent_faults
from majordomus.views.needs import needs
from majordomus.views.overlap_pairs import by_pair, is_collision


def add(pages: Pages) -> None:
    @pages.page("/cockpit", "Board")
    async def board(request: Request) -> HTMLResponse:
        """What needs you, and who works where."""
        return await pages.show(request, "board", "Board", _at_a_glance)


def _at_a_glance(call: Call) -> dict[str, Any]:
    board = board_of.peers(call)
    peers = sorted((peer for peer in board["peers"] if peer["attached"]), key=lambda peer: peer["id"])
    return {
        **board,
        "peers": peers,
        "needs": needs(call.space, board),
        "claims": by_pair([one for one in board["overlaps"] if not is_collision(one)]),
        "hot": {one["one"]["path"] for one in board["overlaps"] if is_collision(one)},
        "faults": len(recent_faults(call.checkout.state_dir)),
    }
