"""Ending a session's work on a task: completed, given up, or left for the next."""

import time
from typing import Any

from majordomus.errors import Refusal
from majordomus.globs import covers
from majordomus.notes import decisions, handovers, questions
from majordomus.notes.authored import author
from majordomus.notes.handovers import Handover
from majordomus.sessions import baselines
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.changes import Changes
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import TASKS, Task
from majordomus.tasks.taking import on_this_branch
from majordomus.workspace import Workspace


def task_to_finish(space: Workspace, session: Session | None, number: int) -> Task:
    """The named one, or the caller's own. A person with none means this checkout's only unattended task."""
    task = tasks.unclosed_by_id(space.db, number) if number else tasks.own_task(space.db, session)
    attendances = Attendances(space)
    if not task and (not session or session.is_person):
        here = [one for one in attendances.unattended() if one.worktree == space.root]
        here = [one for one in here if space.branches.is_here(one.mark)]
        task = here[0] if len(here) == 1 else None
    if not task:
        raise Refusal("you have no open task; open one with `majordomus announce`, or name one with --task")
    holder = attendances.of(task).session
    if holder and session and not session.is_person and holder.id != session.id:
        raise Refusal(f"{holder.name} is working on task {task.id}; leave it to that session, or ask your user")
    return task


def closing_handover(space: Workspace, session: Session | None, task: Task) -> Handover | None:
    """The latest handover that was written for it. A caller who does not hold it can only leave one on the branch."""
    written = [one for one in handovers.of_task(space.db, task.id) if not one.derived]
    if not (session and session.task_id == task.id):
        mine = (one for one in handovers.loose(space) if one.author == author(session) and not one.derived)
        written += [one for one in mine if one.created_at > task.created_at]
    return max(written, key=lambda one: one.created_at, default=None)


def completed(plan: Plan, task: Task, changes: Changes, *, verified: bool) -> Task:
    """The task as it would be once completed here. It asks git, so call it before taking a write lock."""
    space = plan.space
    if not task.begun_at:
        task = task._replace(begun_at=time.time(), head=space.checkout.head, worktree=space.root)
    work = _work(plan, task, changes)
    return on_this_branch(space, task)._replace(outcome="completed", verified=verified, work=work, setback="")


def blocked(plan: Plan, task: Task) -> Task:
    asked = [one for one in questions.unanswered(plan.space.db) if questions.stands_before(plan.space, one, task.id)]
    awaited = [*(one.uid for one in asked), *(one.uid for one in plan.waits_for(task))]
    return task._replace(outcome="blocked", awaited=awaited)


def close(space: Workspace, session: Session | None, task: Task, ended: Task, snapshot: str | None = None) -> Task:
    """Store `ended`, which is `task` with its outcome. With `snapshot`, its holder here starts afresh from that."""
    outcome = ended.outcome or "released"
    with space.db as db:
        # Somebody else may have finished it, or taken it, while the tests ran.
        task_to_finish(space, session, task.id)
        closed = TASKS.change(db, task, ended._replace(outcome=outcome, finished_at=time.time(), held_by=""))
        news = f"majordomus: {author(session)} has ended your task {task.id} as {outcome}; stop working on it."
        for holder in stints.end_all(db, task, outcome, news, by=session):
            if holder.is_person:
                sessions.close(db, holder, "ended")
            elif holder.worktree == space.root and not holder.ended_at and snapshot:
                baselines.take(db, holder.id, space.checkout, snapshot)
        decisions.note_head(db, space.branches, session.id if session else None)
        events.emit(db, "claim.released", task=task.id, outcome=outcome, peer=author(session))
    return closed


def _work(plan: Plan, task: Task, changes: Changes) -> dict[str, Any]:
    """Describe the task's work. If it changed nothing, as a goal may, its branch and prerequisites stand for it."""
    from majordomus.git.landing import describe_work  # Loaded late: only completing needs it.

    space, uncommitted = plan.space, changes.uncommitted
    if not changes.own:
        theirs = (one.task.work.get("paths", ()) for one in plan.prerequisites(task) if one.task)
        wanted = [*tasks.scope_of(space.db, task), *(path for paths in theirs for path in paths)]
        uncommitted = {path for path in changes.dirty if any(covers(pattern, path) for pattern in wanted)}
    trunk = space.branches.tips.trunk_tips
    return describe_work(space.root, trunk, space.checkout.head, changes.own, uncommitted)._asdict()
