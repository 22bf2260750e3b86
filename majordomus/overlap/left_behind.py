"""Collisions with what a session that has gone has left uncommitted."""

import time

from majordomus.overlap.holders import Hold, holder_of
from majordomus.overlap.open_edits import open_edits
from majordomus.sessions import edits
from majordomus.sessions import records as sessions
from majordomus.workspace import Workspace

_MOST_SESSIONS = 100


def collisions_left_behind(space: Workspace, present: list[Hold]) -> list[tuple[Hold, Hold]]:
    """`present` are attached sessions' open edits. A session that began later in the same checkout is no collision."""
    if space.settings.on_overlap == "off" or not present:
        return []
    gone = {
        one.id: one
        for one in sessions.closed_since(space.db, time.time() - space.settings.claim_seconds, _MOST_SESSIONS)
    }
    by_path: dict[str, list[Hold]] = {}
    for hold in present:
        by_path.setdefault(hold.path, []).append(hold)
    pairs = []
    for edit in edits.of_sessions(space.db, gone):
        session = gone[edit.session_id]
        for other in by_path.get(edit.path, ()) if not space.ignores(edit.path) else ():
            began = other.holder.session.started_at if other.holder.session else 0
            if other.worktree != edit.worktree or began < edit.edited_at:
                # No signature, since nothing of a session that has gone is still about to be written.
                left = Hold(
                    holder_of(space, session, None), edit.path, "edit", edit.edited_at, edit.worktree, "", edit.head
                )
                pairs.append((other, left))
    is_uncommitted = open_edits(space, list({left: None for _, left in pairs}))
    return [pair for pair in pairs if is_uncommitted.get(pair[1])]
