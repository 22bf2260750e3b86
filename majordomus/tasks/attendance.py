"""Who has each open task, and whether its claims still hold."""

import functools
import time
from typing import NamedTuple

from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.tasks import records as tasks
from majordomus.tasks.records import Task
from majordomus.workspace import Workspace


class Attendance(NamedTuple):
    session: Session | None
    seen_at: float
    holds_claims: bool


class Attendances:
    """As of one moment, like the roster that it is made from."""

    def __init__(self, space: Workspace) -> None:
        self._space, self.roster = space, Roster(space)

    @functools.cached_property
    def sessions_by_task(self) -> dict[int, list[int]]:
        """The ids of the unclosed ones."""
        found: dict[int, list[int]] = {}
        for session_id, task_id in self.roster.task_ids.items():
            if task_id:
                found.setdefault(task_id, []).append(session_id)
        return found

    def of(self, task: Task) -> Attendance:
        if task.outcome or not task.begun_at:
            return Attendance(None, task.attended_at, False)
        attendant, seen_at = None, task.attended_at
        if numbers := self.sessions_by_task.get(task.id):
            sessions = sorted(self.roster.among(numbers), key=lambda one: -one.seen_at)
            attendant = next((session for session in sessions if not self.roster.departure(session)), None)
            seen_at = max([seen_at, *(session.seen_at for session in sessions)])
        settings = self._space.settings
        lasts = settings.fetched_claim_seconds if task.machine else settings.claim_seconds
        return Attendance(attendant, seen_at, attendant is not None or time.time() - seen_at < lasts)

    def unattended(self, limit: int = 200) -> list[Task]:
        """Unfinished tasks with no attached session, latest first. Another machine's go when their claims lapse."""
        oldest = time.time() - self._space.settings.fetched_claim_seconds
        found = tasks.unfinished(self._space.db, oldest, limit + len(self.sessions_by_task))
        return [task for task in found if not self.of(task).session][:limit]
