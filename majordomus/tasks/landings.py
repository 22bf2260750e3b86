"""Whether the work of completed tasks has reached the trunk, or this checkout."""

import functools
import time
from collections.abc import Iterable

from majordomus.git import fate
from majordomus.git.landing import Work, merged
from majordomus.state.verdicts import TrunkVerdicts
from majordomus.tasks import records as tasks
from majordomus.tasks.records import TASKS, Task
from majordomus.workspace import Workspace

MOST_WATCHED = 100  # Older work is looked for only when something asks about it.


def work_of(task: Task) -> Work | None:
    """None for one that was completed before work was recorded."""
    return Work(**task.work) if task.work else None


class Landings:
    """It remembers git's answers, so that a second look under a write lock starts no process."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._verdicts = space, TrunkVerdicts(space.branches, "landings")
        self._in_checkout: dict[str, bool] = {}
        self._found: dict[int, Task] = {}

    def has_landed(self, task: Task) -> bool:
        if task.outcome != "completed" or task.landed_at:
            return bool(task.landed_at)
        self.look_for([task])
        return task.id in self._found

    def is_in_checkout(self, task: Task) -> bool:
        if task.uid not in self._in_checkout:
            self._in_checkout[task.uid] = fate.is_in_checkout(self._space.branches, task.mark, work_of(task))
        return self._in_checkout[task.uid]

    def look_for(self, completed: Iterable[Task]) -> None:
        """Many at once, since one question to git finds all that were merged."""
        branches, wanted = self._space.branches, [task for task in completed if not task.landed_at]
        if unknown := {task.uid: (task, work_of(task)) for task in wanted if self._verdicts.is_unknown(task.uid)}:
            tips = {uid: work.tip for uid, (_, work) in unknown.items() if work and not work.uncommitted}
            in_trunk = merged(self._space.root, set(tips.values()), branches.tips.trunk_tips)

            def has_landed(task: Task, work: Work | None) -> bool:
                return tips.get(task.uid) in in_trunk or fate.has_landed(branches, task.mark, work)

            self._verdicts.settle({uid: functools.partial(has_landed, *pair) for uid, pair in unknown.items()})
        self._found |= {task.id: task for task in wanted if task.uid in self._verdicts.yes}

    def record_found(self) -> None:
        if self._found:
            with self._space.db as db:
                for task in self._found.values():
                    TASKS.change(db, task, task._replace(landed_at=time.time()))

    def record_all(self) -> None:
        self.look_for(tasks.done(self._space.db, MOST_WATCHED))
        self.record_found()
