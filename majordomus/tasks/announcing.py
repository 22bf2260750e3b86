"""`announce`: adding a task and taking it in one step, or changing or taking one that exists."""

import time
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.notes import handovers
from majordomus.notes.authored import required, signature
from majordomus.sessions import baselines
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.landings import Landings
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import MOST_INTENT, TASKS, Task
from majordomus.tasks.taking import require_free, take
from majordomus.workspace import Workspace


class Request(NamedTuple):
    intent: str
    scope: list[str]
    task: int
    handover: int


class Announced(NamedTuple):
    task: Task
    before: Task | None  # None for a new one.
    was_own: bool


def starting_point(space: Workspace, session: Session | None, request: Request) -> str:
    """What is dirty before the task, which `check` will not count against it."""
    own = tasks.own_task(space.db, session)
    goes_on = own and request.task in (0, own.id) and own.worktree == space.root and space.branches.is_here(own.mark)
    return baselines.snapshot_of(space.root, None if goes_on else Status(space.root).within(10))


def look_ahead(space: Workspace, session: Session | None, request: Request) -> Landings:
    """Ask git about a named task's prerequisites now, before the write lock is taken."""
    plan = Plan(space)
    if request.task:
        plan.state(_named(plan, session, request.task))
    return plan.landings


def announce(plan: Plan, session: Session, request: Request, snapshot: str) -> Announced:
    """A planned task keeps its intent, since whoever wrote the plan relies on it."""
    space = plan.space
    intent = required(request.intent, "the intent", MOST_INTENT) if request.intent else ""
    with space.db as db:
        session = sessions.by_id(db, session.id) or session
        handover = handovers.owed_by_id(db, request.handover) if request.handover else None
        if request.task:
            before: Task | None = _reopened(db, _named(plan, session, request.task))
        elif handover and handover.task_id:
            before = tasks.unclosed_by_id(db, handover.task_id)
        else:
            before = tasks.own_task(db, session) or _left_as(plan, intent)
        if before:
            require_free(plan, session, before)
            task = TASKS.change(
                db, before, before if before.planned else before._replace(intent=intent or before.intent)
            )
        else:
            task = _new_task(space, session, intent or (handover.objective[:MOST_INTENT] if handover else ""), request)
        if request.scope:
            tasks.set_scope(db, task, request.scope, time.time())
        task = take(plan, session, task, snapshot)
        for one in [handover] if handover else handovers.asking_for(space, task.intent):
            handovers.give_to(db, one, task.id)
    return Announced(task, before, was_own=session.task_id == task.id)


def _named(plan: Plan, session: Session | None, number: int) -> Task:
    """The task with this id: an open one, or a done one that this session may have finished too soon."""
    db = plan.space.db
    task = tasks.by_id(db, number)
    was_its_own = session and stints.has_had(db, session, task)
    return task if was_its_own and plan.state(task) == "done" else tasks.unclosed_by_id(db, number)


def _reopened(db: Database, task: Task) -> Task:
    if not task.is_closed:
        return task
    events.emit(db, "task.reopened", task=task.id)
    return TASKS.change(db, task, task._replace(outcome=None, finished_at=None, verified=False, work={}))


def _left_as(plan: Plan, intent: str) -> Task | None:
    """A task with this very intent that is ready, or that is on this branch and has no holder."""
    for task in tasks.unclosed_named(plan.space.db, intent) if intent else ():
        state = plan.state(task)
        if state == "ready" or (state in ("paused", "blocked") and plan.space.branches.is_here(task.mark)):
            return task
    return None


def _new_task(space: Workspace, session: Session, intent: str, request: Request) -> Task:
    if not request.scope:
        raise Refusal("a new task needs a scope; add --scope PATH..., or `--scope .` for everything")
    task = Task(**signature(space, session), intent=required(intent, "the intent"), attended_at=time.time())
    return TASKS.store(space.db, task._replace(worktree=""))
