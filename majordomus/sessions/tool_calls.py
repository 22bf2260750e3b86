"""The `tool_calls` table: when each session's commands and calls of our tools ran. Their text is not kept."""

import time
from typing import NamedTuple

from majordomus.providers.events import ToolCall
from majordomus.state.database import Database
from majordomus.state.table import Table


class RecordedCall(NamedTuple):
    session_id: int
    call: str  # The provider's id for it, or ''.
    kind: str
    subagent: str
    mentions: str  # Which of our own commands or tools it names.
    worktree: str
    started_at: float
    ended_at: float | None = None
    id: int = 0


_CALLS = Table("tool_calls", RecordedCall)


def begin(db: Database, call: RecordedCall) -> None:
    _CALLS.put(db, call)


def end(db: Database, session_id: int, tool: ToolCall) -> None:
    clause = "session_id = ? AND call = ? AND kind = ? AND ended_at IS NULL ORDER BY id"
    if call := _CALLS.first(db, clause, session_id, tool.id, tool.kind):
        _CALLS.change(db, call, call._replace(ended_at=time.time()))


def running(db: Database, session_id: int) -> list[RecordedCall]:
    """Those whose end has not been reported. One that was refused or interrupted never reports it."""
    return _CALLS.where(db, "session_id = ? AND ended_at IS NULL ORDER BY id", session_id)
