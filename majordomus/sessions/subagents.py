"""The `subagents` table: those that are under way. With it, a subagent's call is told from its session's own."""

import re
import time
from typing import Any, NamedTuple

from majordomus.providers.events import ToolCall
from majordomus.sessions import tool_calls
from majordomus.state.database import Database
from majordomus.state.table import Table

# The commands that a subagent may not run as its session.
_COMMAND = (
    r"\bmajordomus(?![\w/.-])[^;&|\n]{0,300}?\s(announce|finish|handover|land|task\s+(?:add|edit|next|release|drop))\b"
)


class Subagent(NamedTuple):
    session_id: int
    name: str
    started_at: float
    is_named: bool  # Its provider names it, so hooks say which calls are its own.
    task_before: dict[str, Any] = {}  # Its session's task, before a change that may have been this subagent's.


_SUBAGENTS = Table("subagents", Subagent, ("session_id", "name"))


def start(db: Database, session_id: int, name: str, *, is_named: bool) -> None:
    if all(one.name != name for one in under_way(db, session_id)):
        _SUBAGENTS.write(db, Subagent(session_id, name, time.time(), is_named))


def stop(db: Database, subagent: Subagent) -> None:
    _SUBAGENTS.delete(db, "session_id = ? AND name = ?", subagent.session_id, subagent.name)


def under_way(db: Database, session_id: int) -> list[Subagent]:
    """The oldest first."""
    return _SUBAGENTS.where(db, "session_id = ? ORDER BY started_at", session_id)


def mentions(tool: ToolCall) -> str:
    """Which of our own commands or tools it names, with spaces between them."""
    if tool.kind == "ours":
        return tool.text
    named = re.findall(_COMMAND, tool.text.replace("\\\n", " ")) if "majordomus" in tool.text else []
    return " ".join(sorted({"_".join(command.split()) for command in named}))


def is_calling(db: Database, session_id: int, operation: str, tool_call: str) -> bool:
    """Whether the hooks show that this call of `operation` is a subagent's. `tool_call` is its id, if it has one.

    A call that was denied stays on record as running. So where the session itself may be the caller, it is.
    """
    running = tool_calls.running(db, session_id)
    if same := [call for call in running if tool_call and call.call == tool_call]:
        return bool(same[-1].subagent)
    naming = [call for call in running if operation in call.mentions.split()]
    callers = {call.subagent for call in naming}
    # What the session began before it started a subagent is over by then.
    own = max((call.started_at for call in naming if not call.subagent), default=0)
    return any(one.name in callers and one.started_at > own for one in under_way(db, session_id))


def under_suspicion(db: Database, session_id: int, operation: str) -> Subagent | None:
    """A subagent that could be making this call, although the call was taken for the session's own."""
    running = tool_calls.running(db, session_id)
    naming = [call for call in running if operation in call.mentions.split()]
    busy = {call.subagent for call in naming or running}  # Where none names it, a script has run it.
    return next((one for one in under_way(db, session_id) if one.name in busy or not one.is_named), None)


def keep_task(db: Database, subagent: Subagent, task: dict[str, Any]) -> None:
    """Save the session's task as it was. Only the first copy is kept: a later one may have the subagent's changes."""
    _SUBAGENTS.change(db, subagent, subagent._replace(task_before=subagent.task_before or task))
