"""What a session is doing: as its hooks report it, and as it is seen from outside where they are silent."""

import time
from typing import Any, NamedTuple

from majordomus.providers import AGENTS
from majordomus.providers.events import Event, Status
from majordomus.providers.outside import Sighting
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.state import events
from majordomus.state.database import Database

_WORKING = ("prompt", "edit", "edited", "tool", "tool_done")


class Standing(NamedTuple):
    status: Status
    since: float


def note(db: Database, session: Session, event: Event) -> Session:
    """Call it in the hook's transaction."""
    status = event.status or (Status("working") if event.kind in _WORKING else None)
    if event.kind == "start" and session.status != "working":
        status = Status("idle")
    if not status or status == _stored(session):
        return session
    events.emit(db, "session.status", peer=session.name, status=status.name)
    changed = session._replace(status=status.name, status_reason=status.reason, status_at=time.time())
    return sessions.change(db, session, changed)


def current(roster: Roster, session: Session) -> Standing:
    """Of an attached session. It writes nothing."""
    last = sighting(roster, session)
    agent = AGENTS.get(session.provider)
    truer = agent.outside().look(last) if agent else None
    return Standing(*truer) if truer else Standing(last.status, last.since)


def sighting(roster: Roster, session: Session) -> Sighting:
    pid = int(session.process.partition("|")[0]) if session.process and roster.is_seen_alive(session) else None
    since = session.status_at or session.started_at
    return Sighting(
        session.session, _stored(session), since, session.seen_at, session.transcript, pid, session.owns_process
    )


def _stored(session: Session) -> Status:
    fields: Any = (session.status, session.status_reason)
    return Status._make(fields)
