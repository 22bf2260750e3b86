"""Who works where, and what overlaps."""

import time
from collections.abc import Sequence
from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.errors import Refusal
from majordomus.overlap.holders import Hold, Holders, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.providers import AGENTS
from majordomus.sessions import records as sessions
from majordomus.tasks.records import own_task
from majordomus.tasks.scope import normalise_scope
from majordomus.views.board import board, waits_on_its_question
from majordomus.views.json_types import Board, Overlaps, Peer
from majordomus.views.overlap_text import overlaps_of


@capability("read", TOOL)
def peers(call: Call) -> Board:
    """Who works where, and what overlaps."""
    found = board(call.space, call.session)
    if call.door == "cli" and call.is_by_a_person:
        for peer in found["peers"]:
            peer["last_words"] = _last_words(call, peer)
    return found


@capability("read", TOOL)
def overlap(call: Call, scope: Annotated[Sequence[str], "By default your own"] = ()) -> Overlaps:
    """Who else claims or has edited these paths."""
    space = call.space
    me, holds = holder_of(space, call.session, own_task(space.db, call.session)), Holders(space).everything()
    if scope:
        patterns = normalise_scope(call.checkout, call.folder, scope)
        asked = [Hold(me, pattern, "scope", time.time(), me.worktree) for pattern in patterns]
        holds = asked + [hold for hold in holds if hold.holder.key != me.key]
    return {"overlaps": overlaps_of(space, find_overlaps(space, holds, me.key))}


def _last_words(call: Call, peer: Peer) -> str | None:
    """What an agent said as its turn ended. It is read from the transcript now, and stored nowhere."""
    if peer["status"] != "idle" and not waits_on_its_question(peer):
        return None
    session, agent = sessions.by_id(call.space.db, peer["id"]), AGENTS.get(peer["provider"])
    try:
        return agent.outside().last_words(session.transcript) or None if agent and session else None
    except (OSError, Refusal):
        return None
