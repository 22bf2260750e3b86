"""What a session is doing now: its hooks' last report, corrected by what is seen from outside where they are silent."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.processes import pid_of
from majordomus.providers import AGENTS
from majordomus.providers.events import UNKNOWN, Status
from majordomus.providers.outside import Sighting
from majordomus.sessions.records import Session
from majordomus.sessions.reported_status import asker, reported
from majordomus.sessions.roster import Roster

_LONGEST_SILENCE_SECONDS = 600


class CurrentStatus(NamedTuple):
    status: Status
    since: float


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
        reported(session),
        session.status_at or session.started_at,
        session.seen_at,
        session.transcript,
        pid,
        session.owns_process,
        is_subagents_dialog=bool(asker(session)),
    )


def _last_sign(last: Sighting) -> float:
    try:
        return max(last.seen_at, os.stat(last.transcript).st_mtime)
    except OSError:
        return last.seen_at
