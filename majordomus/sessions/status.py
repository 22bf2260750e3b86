"""What a session is doing: as its hooks report it, and as it is seen from outside where they are silent."""

import os
import time
from binascii import crc32
from contextlib import suppress
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.processes import pid_of
from majordomus.providers import AGENTS
from majordomus.providers.events import IDLE, UNKNOWN, WORKING, Event, Status
from majordomus.providers.outside import Sighting
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.state import events
from majordomus.state.database import Database

_TOOL_EVENTS = ("edit", "edited", "tool", "tool_done")
_LATE_START_SECONDS = 10
_LONGEST_SILENCE_SECONDS = 600


class CurrentStatus(NamedTuple):
    status: Status
    since: float


def note(db: Database, session: Session, event: Event) -> Session:
    """Call it in the hook's transaction."""
    status = _after(session, event)
    # The earlier status may have ended with no hook, so a prompt or a dialog restarts the clock.
    if not status or (status == _stored(session) and event.kind not in ("prompt", "dialog")):
        return session
    events.emit(db, "session.status", peer=session.name, status=status.name)
    awaited = _call_of(event) if status.name == "waiting" else ""
    changed = session._replace(status=status.name, status_reason=status.reason, status_at=time.time(), awaited=awaited)
    return sessions.change(db, session, changed)


def current(roster: Roster, session: Session) -> CurrentStatus:
    """What an attached session is doing now, and since when. It writes nothing."""
    last = sighting(roster, session)
    if last.transcript and (agent := AGENTS.get(session.provider)):
        with suppress(OSError, Refusal):  # Then there is only the hooks' word.
            if seen := agent.outside().look(last):
                return CurrentStatus(*seen)
    if last.status.name in ("working", "waiting"):
        doubted_since = _last_sign(last) + _LONGEST_SILENCE_SECONDS
        if doubted_since < time.time():
            return CurrentStatus(UNKNOWN, doubted_since)
    return CurrentStatus(last.status, last.since)


def sighting(roster: Roster, session: Session) -> Sighting:
    pid = pid_of(session.process) if session.process and roster.is_seen_alive(session) else None
    return Sighting(
        session.session,
        _stored(session),
        session.status_at or session.started_at,
        session.seen_at,
        session.transcript,
        pid,
        session.owns_process,
        is_subagents_dialog=bool(_asker(session)),
    )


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
    if event.subagent != _asker(session):
        return event.status if event.status and event.status.name == "stalled" and not event.subagent else None
    if event.kind in ("turn_end", "subagent_done"):
        return WORKING if event.subagent else event.status
    has_ended = event.kind in ("edited", "tool_done") and session.awaited in ("", _call_of(event))
    return WORKING if has_ended else None


def _call_of(event: Event) -> str:
    """A dialog does not give its call's id, and a command's text is not to be stored: a checksum stands for it."""
    return f"{event.subagent}|{crc32(event.tool.text.encode(errors='replace'))}" if event.tool else ""


def _asker(session: Session) -> str:
    """The subagent whose dialog is open, or ''."""
    return session.awaited.rpartition("|")[0]


def _last_sign(last: Sighting) -> float:
    try:
        return max(last.seen_at, os.stat(last.transcript).st_mtime)
    except OSError:
        return last.seen_at


def _stored(session: Session) -> Status:
    fields: Any = (session.status, session.status_reason)
    return Status._make(fields)
