"""What a session is doing, as its hooks report it."""

import time
from binascii import crc32
from typing import Any

from majordomus.providers.events import IDLE, WORKING, Event, Status
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database

_TOOL_EVENTS = ("edit", "edited", "tool", "tool_done")
_LATE_START_SECONDS = 10


def note(db: Database, session: Session, event: Event) -> Session:
    """Call it in the hook's transaction."""
    status = _after(session, event)
    # The earlier status may have ended with no hook, so a prompt or a dialog restarts the clock.
    if not status or (status == reported(session) and event.kind not in ("prompt", "dialog")):
        return session
    events.emit(db, "session.status", peer=session.name, status=status.name)
    awaited = _call_of(event) if status.name == "waiting" else ""
    changed = session._replace(status=status.name, status_reason=status.reason, status_at=time.time(), awaited=awaited)
    return sessions.change(db, session, changed)


def reported(session: Session) -> Status:
    fields: Any = (session.status, session.status_reason)
    return Status._make(fields)


def asker(session: Session) -> str:
    """The subagent whose dialog is open, or ''."""
    return session.awaited.rpartition("|")[0]


def _after(session: Session, event: Event) -> Status | None:
    """None where the event says nothing new."""
    if event.kind == "dialog":
        return event.status
    if event.kind == "prompt" and not event.subagent:
        return WORKING
    if event.kind == "start":
        # A provider that does not wait for this hook may run the first prompt's before it.
        is_late = session.status == "working" and time.time() - session.status_at < _LATE_START_SECONDS
        return None if is_late or event.is_compacted else IDLE
    if session.status == "waiting":
        return _after_dialog(session, event)
    if event.subagent:  # It may outlast its parent's turn.
        return None
    return WORKING if event.kind in _TOOL_EVENTS else event.status


def _after_dialog(session: Session, event: Event) -> Status | None:
    """The status after an event during a dialog. Other tools and subagents go on, and do not end the wait."""
    if event.subagent != asker(session):
        return event.status if event.status and event.status.name == "stalled" and not event.subagent else None
    if event.kind in ("turn_end", "subagent_done"):
        return WORKING if event.subagent else event.status
    has_ended = event.kind in ("edited", "tool_done") and session.awaited in ("", _call_of(event))
    return WORKING if has_ended else None


def _call_of(event: Event) -> str:
    """A dialog does not give its call's id, and a command's text is not to be stored: a checksum stands for it."""
    return f"{event.subagent}|{crc32(event.tool.text.encode(errors='replace'))}" if event.tool else ""
