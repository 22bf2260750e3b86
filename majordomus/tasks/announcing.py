"""Opening a task, changing it, and taking over one that nobody attends."""

import time

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.notes.authored import required, signature
from majordomus.sessions import baselines
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.records import TASKS, Task
from majordomus.workspace import Workspace

MOST_INTENT = 2000


def open_task(db: Database, number: int) -> Task:
    if not (task := TASKS.by_id(db, number)) or task.outcome:
        raise Refusal(f"there is no open task {number}; `majordomus peers` shows them")
    if task.origin:
        raise Refusal(f"task {number} belongs to machine {task.origin}; announce one of your own")
    return task


def starting_point(space: Workspace, session: Session | None) -> str:
    """What is dirty before a new task, which `check` will not count against it."""
    return baselines.snapshot_of(
        space.root, None if tasks.own_task(space.db, session) else Status(space.root).within(10)
    )


def announce(space: Workspace, session: Session, intent: str, scope: list[str], take: int, snapshot: str) -> Task:
    """Open the session's task or update it. With `take`, or the same intent, it takes over an unattended one."""
    intent = required(intent, "the intent", MOST_INTENT) if intent else ""
    branch, now = space.checkout.branch, time.time()
    with space.db as db:
        session, attendances = sessions.by_id(db, session.id) or session, Attendances(space)
        if take:
            task: Task | None = _taken(db, attendances, session, take)
        else:
            left = (one for one in attendances.unattended(branch) if one.intent == intent and not one.origin)
            task = tasks.own_task(db, session) or next(left, None)
        if not task:
            if not scope:
                raise Refusal("a new task needs a scope; add --scope PATH..., or `--scope .` for everything")
            intent = required(intent, "the intent")
            task = TASKS.store(
                db, Task(**signature(space, session), intent=intent, begun_at=now, attended_at=now, dirty=snapshot)
            )
        elif not attendances.of(task).holds_claims:  # Others may have claimed its paths since they lapsed.
            tasks.renew_claims(db, task, now)
        moved = task._replace(worktree=space.root, branch=branch, attended_at=now, intent=intent or task.intent)
        task = TASKS.change(db, task, moved)
        if session.task_id != task.id:
            tasks.note_attendance(db, session.task_id, now)
        sessions.change(db, session, session._replace(task_id=task.id))
        if scope:
            tasks.set_scope(db, task, scope, now)
        events.emit(db, "claim.announced", task=task.id, peer=session.name, scope=tasks.scope_of(db, task)[:50])
    return task


def _taken(db: Database, attendances: Attendances, session: Session, number: int) -> Task:
    holder = attendances.of(task := open_task(db, number)).session
    if holder and not holder.is_person and session.task_id != number:
        raise Refusal(f"{holder.name} is working on task {number}; announce one of your own")
    return task
