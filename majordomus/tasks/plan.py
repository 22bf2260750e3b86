"""The state of each task. None is stored: it follows from the sessions, the questions and git."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from majordomus.notes.questions import QUESTIONS, Question
from majordomus.tasks import records as tasks
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.landings import Landings
from majordomus.tasks.records import Task
from majordomus.workspace import Workspace

State = Literal["active", "blocked", "paused", "ready", "waiting", "done", "landed", "dropped"]


class Prerequisite(NamedTuple):
    """A task that another comes after, or its child. `task` is None where this clone does not know it."""

    uid: str
    task: Task | None
    is_child: bool = False


class Plan:
    """As of one moment. It reads only the tasks that it is asked about, and theirs."""

    def __init__(
        self, space: Workspace, landings: Landings | None = None, attendances: Attendances | None = None
    ) -> None:
        self.space, self.landings = space, landings or Landings(space)
        self.attendances = attendances or Attendances(space)
        self._known: dict[str, Task | None] = {}
        self._goals: set[str] | None = None

    def remember(self, loaded: Iterable[Task]) -> None:
        """Keep these tasks in memory, for a caller that will ask about many."""
        self._known |= {task.uid: task for task in loaded}
        self._goals = tasks.goal_uids(self.space.db)

    def task(self, uid: str) -> Task | None:
        if uid not in self._known:
            self._known[uid] = tasks.with_uid(self.space.db, uid)
        return self._known[uid]

    def state(self, task: Task) -> State:
        if task.outcome == "abandoned":
            return "dropped"
        if task.outcome == "completed":
            return "landed" if self.landings.has_landed(task) else "done"
        if self.holder(task):
            return "active"
        if task.outcome == "blocked" and not (task.awaited and all(map(self._has_come, task.awaited))):
            return "blocked"
        if not all(self._is_met(one) for one in self.prerequisites(task)):
            return "waiting"
        return "paused" if task.begun_at else "ready"

    def holder(self, task: Task) -> str | None:
        """The name of the session that has it, here or on another machine."""
        if task.outcome or not task.begun_at:
            return None
        attendance = self.attendances.of(task)
        if attendance.session:
            return attendance.session.name
        return task.held_by if task.machine and task.held_by and attendance.holds_claims else None

    def prerequisites(self, task: Task) -> list[Prerequisite]:
        """A dropped child is no longer part of its goal. A dropped task that it comes after still stops it."""
        may_be_goal = self._goals is None or task.uid in self._goals
        children = tasks.children_of(self.space.db, task) if may_be_goal else []
        return [
            *(Prerequisite(uid, self.task(uid)) for uid in task.after),
            *(Prerequisite(child.uid, child, is_child=True) for child in children if child.outcome != "abandoned"),
        ]

    def waits_for(self, task: Task) -> list[Prerequisite]:
        return [one for one in self.prerequisites(task) if not self._is_met(one)]

    def missing_here(self, task: Task) -> list[Task]:
        """Its prerequisites that have landed, and that this checkout lacks."""
        needed = (one.task for one in self.prerequisites(task) if one.task and one.task.work)
        return [one for one in needed if self.landings.has_landed(one) and not self.landings.is_in_checkout(one)]

    def unanswered_for(self, task: Task) -> list[Question]:
        """The questions that keep it blocked."""
        asked = (question for uid in task.awaited for question in QUESTIONS.by_uid(self.space.db, uid))
        return [question for question in asked if not question.answered_at]

    def _is_met(self, needed: Prerequisite) -> bool:
        task = needed.task
        if not task or task.outcome != "completed":
            return False
        return self.landings.has_landed(task) or self.landings.is_in_checkout(task)

    def _has_come(self, uid: str) -> bool:
        if task := self.task(uid):
            return self._is_met(Prerequisite(uid, task))
        return all(question.answered_at for question in QUESTIONS.by_uid(self.space.db, uid))
