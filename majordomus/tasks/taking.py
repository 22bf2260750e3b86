"""Giving a task to a session."""

import time

from majordomus.errors import Refusal
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import TASKS, Task
from majordomus.workspace import Workspace


def require_free(plan: Plan, session: Session, task: Task) -> None:
    """For a task that is asked for by its id. A person's, or another machine's, may be taken over."""
    holder = plan.attendances.of(task).session
    if holder and not holder.is_person and holder.id != session.id:
        raise Refusal(f"{holder.name} is working on task {task.id}; announce one of your own")
    if plan.state(task) == "waiting":
        numbers = ", ".join(str(one.task.id) if one.task else "?" for one in plan.waits_for(task))
        remedy = f"`majordomus task show {task.id}` says more, and `task edit` changes that"
        raise Refusal(f"task {task.id} waits for task {numbers} to land; {remedy}")


def take(plan: Plan, session: Session, task: Task, snapshot: str) -> Task:
    """Call it in a transaction. `snapshot` is what is dirty here, which is not held against the task."""
    space, db, now = plan.space, plan.space.db, time.time()
    is_own = session.task_id == task.id
    if not plan.attendances.of(task).holds_claims:  # Others may have claimed its paths meanwhile.
        tasks.renew_claims(db, task, now)
    taken = task._replace(attended_at=now, outcome=None, finished_at=None, awaited=[], machine="", held_by="")
    if not (is_own and task.worktree == space.root) and not (task.begun_at and space.branches.is_here(task.mark)):
        taken = taken._replace(head=space.checkout.head, worktree="")
    if taken.worktree != space.root:
        taken = taken._replace(worktree=space.root, dirty=snapshot, begun_at=now)
    taken = TASKS.change(db, task, on_this_branch(space, taken._replace(rivals=[], reserved_for="")))
    TASKS.stamp(db, task.id, tasks.TAKEN)
    if not is_own:
        news = f"majordomus: {session.name} has taken over task {task.id}; it is no longer yours."
        stints.end_all(db, task, "taken over", news)
        tasks.note_attendance(db, session.task_id, now)
    stints.begin(db, sessions.by_id(db, session.id) or session, taken)
    events.emit(db, "claim.announced", task=task.id, peer=session.name, scope=tasks.scope_of(db, task)[:50])
    return taken


def on_this_branch(space: Workspace, task: Task) -> Task:
    return task._replace(branch=space.branches.here.name, birth=space.branches.here.birthmark)


def follow(space: Workspace, task: Task | None) -> None:
    """A task goes on from the branch on which it was last handed over."""
    if task and task.worktree == space.root and not space.branches.is_here(task.mark):
        TASKS.change(space.db, task, on_this_branch(space, task))
