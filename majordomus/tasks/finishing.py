"""Closing a task."""

import time

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.notes import handovers
from majordomus.notes.authored import author
from majordomus.notes.handovers import Handover
from majordomus.sessions import baselines
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.tasks import records as tasks
from majordomus.tasks.announcing import open_task
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.records import TASKS, Task
from majordomus.workspace import Workspace


def task_to_finish(space: Workspace, session: Session | None, number: int) -> Task:
    """The named one, or the caller's own. A person with none means this checkout's only unattended task."""
    task = open_task(space.db, number) if number else tasks.own_task(space.db, session)
    if not task and (not session or session.is_person):
        here = [one for one in Attendances(space).unattended(space.checkout.branch) if one.worktree == space.root]
        task = here[0] if len(here) == 1 else None
    if not task:
        raise Refusal("you have no open task; open one with `majordomus announce`, or name one with --task")
    return task


def handovers_of(space: Workspace, session: Session | None, task: Task) -> list[Handover]:
    """The task's own, and those that the caller has left on its branch since it began. The latest first."""
    loose = [
        one
        for one in handovers.of_branch(space.db, task.branch)
        if one.task_id is None and one.author == author(session) and one.created_at > task.created_at
    ]
    return sorted([*handovers.of_task(space.db, task.id), *loose], key=lambda one: -one.id)


def close(space: Workspace, session: Session | None, task: Task, outcome: str) -> Task:
    snapshot = baselines.snapshot_of(space.root, Status(space.root).within(10))
    with space.db as db:
        task = open_task(db, task.id)  # Somebody else may have finished it while the tests ran.
        closed = TASKS.change(db, task, task._replace(outcome=outcome, finished_at=time.time()))
        handovers.settle(db, handovers_of(space, session, task), outcome)
        if outcome == "completed":
            # What its session was offered when it began, unless another open task still answers for that.
            still_open = {one.id for one in tasks.open_tasks(db, None, 0)}
            earlier = [one for one in handovers.of_branch(db, task.branch) if one.created_at < task.created_at]
            handovers.settle(
                db, [one for one in earlier if one.settled != "abandoned" and one.task_id not in still_open], outcome
            )
        for attendant in (one for one in sessions.of_task(db, task.id) if not one.ended_at):
            if attendant.is_person:
                sessions.close(db, attendant, "ended")
            elif attendant.worktree == space.root:
                baselines.take(db, attendant.id, space.checkout, snapshot)
        events.emit(db, "claim.released", task=task.id, outcome=outcome, peer=author(session))
    return closed
