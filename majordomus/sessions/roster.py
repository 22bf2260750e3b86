"""Who is attached at one moment."""

import functools
import time
from collections.abc import Collection

from majordomus.processes import is_alive
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.workspace import Workspace

# From a sandbox nobody's process can be seen, and a peer that is merely idle must stay on the board.
_UNSEEN_LIMIT = 86400


class Roster:
    """It looks at each process once, so make a new one after a wait."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._is_alive = functools.cache(is_alive)
        self._read: dict[int, Session] = {}

    @functools.cached_property
    def unclosed(self) -> list[Session]:
        found = sessions.unclosed(self._space.db)
        self._read.update((session.id, session) for session in found)
        return found

    @functools.cached_property
    def task_ids(self) -> dict[int, int | None]:
        """By the id of each unclosed session. With `among`, a hook reads only the peers that its file concerns."""
        return sessions.tasks_of_unclosed(self._space.db)

    def among(self, numbers: Collection[int]) -> list[Session]:
        if unread := [number for number in numbers if number not in self._read]:
            self._read.update((session.id, session) for session in sessions.by_ids(self._space.db, unread))
        return [self._read[number] for number in numbers if number in self._read]

    @property
    def attached(self) -> list[Session]:
        return [session for session in self.unclosed if not self.departure(session)]

    @property
    def departed(self) -> list[tuple[Session, str]]:
        """Those that died or timed out and are not closed yet, with the reason; this branch's first."""
        gone = [(session, why) for session in self.unclosed if (why := self.departure(session))]
        return sorted(gone, key=lambda pair: pair[0].branch != self._space.checkout.branch)

    def is_seen_alive(self, session: Session) -> bool | None:
        return self._is_alive(session.process) if session.process else None

    def departure(self, session: Session) -> str | None:
        """Why it is no longer attached: ended, died or timed out. None while it is."""
        if session.ended_at:
            return session.end_reason
        alive = self.is_seen_alive(session)
        if alive is False:
            return "died"
        limit = self._space.settings.idle_seconds
        if session.owns_process:
            if alive:
                return None
            limit = max(limit, _UNSEEN_LIMIT)
        elif alive and session.status in ("idle", "waiting", "stalled"):  # No hook runs in these states.
            limit = max(limit, _UNSEEN_LIMIT)
        return "timed out" if time.time() - session.seen_at > limit else None
