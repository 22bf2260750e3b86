"""Whether the work of completed tasks has reached the trunk, or this checkout.

Most answers are known already, so the code that reads patches is loaded only for one that is not.
"""

import time
from collections.abc import Iterable

from majordomus.messages import inbox
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.verdicts import about_the_checkout, about_the_trunk
from majordomus.tasks import records as tasks
from majordomus.tasks.records import TASKS, Task
from majordomus.workspace import Workspace

MOST_WATCHED = 100  # Older work is looked for only when something asks about it.


class Landings:
    """It remembers git's answers, so that a second look under a write lock starts no process."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._verdicts = space, about_the_trunk(space.branches, "landings")
        self._held_here = about_the_checkout(space.checkout, "held-here")
        self._found: dict[int, Task] = {}

    def has_landed(self, task: Task) -> bool:
        if task.outcome != "completed" or task.landed_at:
            return bool(task.landed_at)
        self.look_for([task])
        return task.id in self._found

    def is_in_checkout(self, task: Task) -> bool:
        if self._held_here.is_unknown(key := _key(task)):
            from majordomus.tasks.arrivals import is_in_checkout

            self._held_here.settle({key: lambda: is_in_checkout(self._space.branches, task)})
        return key in self._held_here.yes

    def look_for(self, completed: Iterable[Task]) -> None:
        wanted = [task for task in completed if not task.landed_at]
        if unknown := [task for task in wanted if self._verdicts.is_unknown(_key(task))]:
            from majordomus.tasks.arrivals import landing_tests

            tests = landing_tests(self._space.branches, unknown)
            self._verdicts.settle({_key(task): tests[task.uid] for task in unknown})
        self._found |= {task.id: task for task in wanted if _key(task) in self._verdicts.yes}

    def not_yet_landed(self) -> list[Task]:
        """The completed tasks that the trunk lacks, the latest first."""
        done = tasks.done(self._space.db, MOST_WATCHED)
        self.look_for(done)
        return [task for task in done if not self.has_landed(task)]

    def record_found(self) -> None:
        if self._found:
            with self._space.db as db:
                for task in self._found.values():
                    note_landed(db, task)

    def record_all(self) -> None:
        self.look_for(tasks.done(self._space.db, MOST_WATCHED))
        self.record_found()


def note_landed(db: Database, task: Task, **details: object) -> Task:
    """Record the landing once, and tell the tasks that come after it and were begun already."""
    with db:
        if (stored := TASKS.by_id(db, task.id) or task).landed_at:
            return stored
        events.emit(db, "task.landed", task=task.id, **details)
        for later in tasks.following(db, task):
            if later.begun_at:
                _tell_of_landing(db, task, later)
        return TASKS.change(db, stored, stored._replace(landed_at=time.time()))


def _tell_of_landing(db: Database, landed: Task, later: Task) -> None:
    from majordomus.tasks import stints  # Every briefing loads this module, and few find a landing.

    last = max(stints.of_task(db, later), key=lambda stint: stint.taken_at, default=None)
    news = f"majordomus: task {landed.id} has landed, and task {later.id} comes after it; the trunk has its work now."
    inbox.send_news(db, news, session_id=last.session_id if last else None, task_id=later.id)


def _key(task: Task) -> str:
    """What is known of a task's work does not hold once it has been reopened and finished again."""
    return f"{task.uid} {task.finished_at}"
