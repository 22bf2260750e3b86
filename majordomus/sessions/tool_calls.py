"""The `tool_calls` table: when each session's tools ran. Their text is not kept."""

import time
from typing import NamedTuple

from majordomus.providers.events import ToolCall
from majordomus.state.database import Database
from majordomus.state.table import Table

_KEPT_SECONDS = 3600
_REPORTING_SECONDS = 0.5  # From a command's end until its hook has told us.


class RecordedCall(NamedTuple):
    session_id: int
    call: str  # The provider's id for it, or ''.
    kind: str
    subagent: str
    mentions: str  # Which of our own commands or tools it names.
    worktree: str
    started_at: float
    ended_at: float | None = None
    removes: bool = False  # These three are what a command's text suggests: see `command_traits.py`.
    brings_in: bool = False
    judges_work: bool = False
    has_waited: bool = False  # It waited at a dialog, for an unknown time.
    is_cut_off: bool = False  # It never reported its end. `ended_at` is when we stopped expecting that.
    needs_look: bool = False  # Nobody has yet looked for the files that it changed.
    id: int = 0


_CALLS = Table("tool_calls", RecordedCall)


def begin(db: Database, call: RecordedCall) -> None:
    _CALLS.write(db, call)


def end(db: Database, session_id: int, subagent: str, tool: ToolCall, worktree: str) -> None:
    """End the call. With no id, the latest open one is taken, since an earlier one may have been refused."""
    now = time.time()
    is_open = "(ended_at IS NULL OR is_cut_off)" if tool.id else "ended_at IS NULL"
    clause = f"session_id = ? AND call = ? AND kind = ? AND subagent = ? AND {is_open} ORDER BY id DESC"
    if not (call := _CALLS.first(db, clause, session_id, tool.id, tool.kind, subagent)):
        # Even so its end is worth keeping: it shows that the session's last edit has been written.
        begin(db, RecordedCall(session_id, tool.id, tool.kind, subagent, "", worktree, now, now))
        _CALLS.delete(db, "session_id = ? AND ended_at < ? AND kind != 'command'", session_id, now - _KEPT_SECONDS)
        return
    ended = call._replace(ended_at=now, is_cut_off=False, needs_look=call.kind == "command")
    if call.has_waited and tool.seconds is not None:
        started_at = max(call.started_at, now - tool.seconds - _REPORTING_SECONDS)
        ended = ended._replace(started_at=started_at, has_waited=False)
    _CALLS.change(db, call, ended)
    if ended.needs_look and worktree != call.worktree:  # It went there with `cd`, and may have changed both.
        begin(db, ended._replace(worktree=worktree, id=0))


def running(db: Database, session_id: int) -> list[RecordedCall]:
    """Those whose end has not been reported. One that was refused or interrupted never reports it."""
    return _CALLS.where(db, "session_id = ? AND ended_at IS NULL ORDER BY id", session_id)


def note_dialog(db: Database, calls: list[RecordedCall]) -> None:
    for call in calls:
        _CALLS.change(db, call, call._replace(has_waited=True))


def cut_off(db: Database, calls: list[RecordedCall]) -> None:
    for call in calls:
        _CALLS.change(db, call, call._replace(ended_at=time.time(), is_cut_off=True))


def awaiting_look(db: Database) -> list[RecordedCall]:
    """Commands that have ended, and those that still run."""
    return _CALLS.where(db, "needs_look")


def in_worktree(db: Database, worktree: str) -> list[RecordedCall]:
    return _CALLS.where(db, "worktree = ? AND kind = 'command' ORDER BY id", worktree)


def first_end_after(db: Database, session_id: int, subagent: str, when: float) -> float | None:
    clause = "session_id = ? AND subagent = ? AND ended_at >= ? ORDER BY ended_at"
    call = _CALLS.first(db, clause, session_id, subagent, when)
    return call.ended_at if call else None


def mark_looked_at(db: Database, calls: list[RecordedCall]) -> None:
    """Mark the calls as looked at, except any that has reported its end since it was read."""
    for call in calls:
        if _CALLS.count(db, "id = ? AND ended_at = ?", call.id, call.ended_at):
            _CALLS.change(db, call, call._replace(needs_look=False))


def prune(db: Database) -> None:
    """Delete old calls, except those that overlap in time with one whose changes are not yet looked for."""
    cutoff = min([time.time() - _KEPT_SECONDS, *(call.started_at for call in awaiting_look(db))])
    _CALLS.delete(db, "ended_at < ?", cutoff)
