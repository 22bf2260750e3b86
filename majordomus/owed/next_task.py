"""Choosing the task that `task next` takes."""

import functools
from collections.abc import Iterable

from majordomus.overlap.holders import Hold, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.sessions.records import Session
from majordomus.tasks import records as tasks
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.tasks.reserving import reservation, reserved_here

MOST_LEFT = 50


class Chooser:
    def __init__(self, plan: Plan, session: Session | None) -> None:
        self._plan, self._space = plan, plan.space
        self._own = tasks.own_task(plan.space.db, session)
        self.passed_over: list[tuple[Task, Task]] = []  # Each with the active task that it overlaps.

    def choose(self) -> Task | None:
        return self._own or self.paused_here() or self.made_for() or self.ready()

    @functools.cached_property
    def reserved(self) -> Task | None:
        """The task that this worktree was made for, whether or not it can be taken yet."""
        return reserved_here(self._space)

    @functools.cached_property
    def begun_here(self) -> list[Task]:
        """This branch's tasks that are neither done nor dropped, the last attended first."""
        branches = self._space.branches
        named = tasks.begun_on(self._space.db, branches.here.names, MOST_LEFT)
        return [task for task in named if branches.is_here(task.mark)]

    def paused_here(self) -> Task | None:
        return self._first_free(task for task in self.begun_here if self._plan.state(task) == "paused")

    def made_for(self) -> Task | None:
        can_begin = self.reserved and self._plan.state(self.reserved) in ("ready", "paused")
        return self._first_free([self.reserved]) if self.reserved and can_begin else None

    def ready(self, look_at: int | None = None) -> Task | None:
        if self.reserved:  # Other work would end up on the branch that was made for the reserved task.
            return None
        candidates = tasks.not_begun(self._space.db, look_at)
        return self._first_free(task for task in candidates if self._plan.state(task) == "ready")

    def _first_free(self, candidates: Iterable[Task]) -> Task | None:
        for task in candidates:
            if reservation(task) not in (None, self._space.root):
                continue
            if not (rival := self._overlapped_by(task)):
                return task
            self.passed_over.append((task, rival))
        return None

    def _overlapped_by(self, task: Task) -> Task | None:
        if not (self._active_claims and (claims := self._claims_of(task))):
            return None
        pairs = find_overlaps(self._space, [*claims, *self._active_claims], claims[0].holder.key)
        return pairs[0][1].holder.task if pairs else None

    @functools.cached_property
    def _active_claims(self) -> list[Hold]:
        held = tasks.held(self._space.db, self._plan.attendances.sessions_by_task)
        return [claim for task in held if self._plan.holder(task) for claim in self._claims_of(task)]

    def _claims_of(self, task: Task) -> list[Hold]:
        holder = holder_of(self._space, None, task)
        return [Hold(holder, pattern, "scope", 0, task.worktree) for pattern in tasks.scope_of(self._space.db, task)]
