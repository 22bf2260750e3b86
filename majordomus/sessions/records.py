"""A session's record: opened, seen, closed; and whether it is still attached."""

from __future__ import annotations

from majordomus.processes import is_alive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.state.database import Row
    from majordomus.workspace import Workspace

PERSON = "shell"  # The provider of a person who announces from a plain shell.
# From a sandbox nobody's process can be seen, and a peer that is merely idle must stay on the board.
_UNSEEN_LIMIT = 86400


def name_of(session: Row) -> str:
    """Short, and safe in a sentence. The end of a long id is its random part."""
    plain = "".join(c for c in session["session"] if c.isascii() and (c.isalnum() or c in "-_"))
    return f"{session['provider']}:{plain if len(plain) <= 20 else plain[-8:]}"


def find_session(space: Workspace, provider: str, session: str) -> Row | None:
    return space.db.row("SELECT * FROM sessions WHERE session = ? AND provider = ?", session, provider)


def attach(space: Workspace, provider: str, session: str, process: str | None, owns_process: bool) -> Row:
    """Open the session, or keep the one that has this id."""
    with space.db as db:
        known = find_session(space, provider, session)
        columns = {"process": process, "owns_process": owns_process, "worktree": space.root}
        if known:
            columns |= {name: known[name] for name in ("branch", "head", "started_at", "owed_briefing")}
        else:
            branch, head = space.checkout.position()
            columns |= {"branch": branch, "head": head, "owed_briefing": "first"}
        row = db.put(
            "sessions",
            "session, provider",
            **{"provider": provider, "session": session, "started_at": space.now, **columns},
            seen_at=space.now,
            ended_at=None,
            end_reason=None,
        )
        if not known or known["ended_at"]:
            db.emit("session.attached", peer=name_of(row))
    return row


def touch(space: Workspace, session: Row) -> None:
    space.db.run("UPDATE sessions SET seen_at = ? WHERE id = ?", space.now, session["id"])


def close(space: Workspace, session: Row, reason: str) -> bool:
    """False if it was closed already, or has been heard from since `session` was read."""
    last_seen = space.now if reason == "ended" else session["seen_at"]
    with space.db as db:
        sql = "UPDATE sessions SET ended_at = ?, end_reason = ?, seen_at = ? WHERE id = ? AND ended_at IS NULL"
        if not db.run(f"{sql} AND seen_at <= ?", space.now, reason, last_seen, session["id"], last_seen):
            return False
        db.run("UPDATE tasks SET attended_at = max(attended_at, ?) WHERE id = ?", last_seen, session["task_id"])
        db.emit("session.detached", peer=name_of(session), reason=reason)
    return True


def departure(space: Workspace, session: Row) -> str | None:
    """Why it is no longer attached: ended, died or timed out. None while it is."""
    if session["ended_at"]:
        return str(session["end_reason"])
    alive = None
    if process := session["process"]:
        if process not in space.known_alive:
            space.known_alive[process] = is_alive(process)
        alive = space.known_alive[process]
    if alive is False:
        return "died"
    limit = space.settings.idle_seconds
    if session["owns_process"]:
        if alive:
            return None
        limit = max(limit, _UNSEEN_LIMIT)
    return "timed out" if space.now - session["seen_at"] > limit else None


def unclosed(space: Workspace) -> list[Row]:
    return space.db.rows("SELECT * FROM sessions WHERE ended_at IS NULL ORDER BY id")


def attached(space: Workspace) -> list[Row]:
    return [session for session in unclosed(space) if not departure(space, session)]
