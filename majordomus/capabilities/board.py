"""Who works where, and what overlaps."""

import time
from collections.abc import Sequence
from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.overlap.holders import Hold, Holders, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.tasks.records import own_task
from majordomus.tasks.scope import normalise_scope
from majordomus.views.board import board
from majordomus.views.json_types import Board, Overlaps
from majordomus.views.overlap_text import overlaps_of


@capability("read", TOOL)
def peers(call: Call) -> Board:
    """Who works where, on what, and what overlaps."""
    return board(call.space, call.session)


@capability("read", TOOL)
def overlap(call: Call, scope: Annotated[Sequence[str], "By default your own"] = ()) -> Overlaps:
    """Who else claims or has edited these paths. It claims nothing."""
    space = call.space
    me, holds = holder_of(space, call.session, own_task(space.db, call.session)), Holders(space).everything()
    if scope:
        patterns = normalise_scope(call.checkout, call.folder, scope)
        asked = [Hold(me, pattern, "scope", time.time(), me.worktree) for pattern in patterns]
        holds = asked + [hold for hold in holds if hold.holder.key != me.key]
    return {"overlaps": overlaps_of(space, find_overlaps(space, holds, me.key))}
