"""Forgetting old sessions and events. What people and agents wrote on purpose is never pruned."""

from __future__ import annotations

from majordomus.files import discard
from majordomus.sessions.first_briefing import frozen_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.workspace import Workspace

KEEP_SECONDS = 30 * 86400
KEEP_EVENTS = 5000
_AT_A_TIME = 50  # It runs within a hook's time.


def prune(space: Workspace) -> None:
    cutoff = space.now - KEEP_SECONDS
    with space.db as db:
        oldest = "SELECT id FROM sessions WHERE ended_at < ? LIMIT ?"
        gone = db.rows(f"DELETE FROM sessions WHERE id IN ({oldest}) RETURNING *", cutoff, _AT_A_TIME)
        for branch in {session["branch"] for session in gone}:
            newest = "SELECT max(created_at) FROM handovers WHERE branch = ?1 AND derived = 1"
            superseded = f"branch = ?1 AND derived = 1 AND created_at < min(?2, ({newest}))"
            db.run(f"DELETE FROM handovers WHERE {superseded}", branch, cutoff)
        db.run("DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?", KEEP_EVENTS)
    for session in gone:
        discard(frozen_path(space, session))
