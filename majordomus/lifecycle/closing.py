"""Closing the sessions that have gone, and deriving a handover for one that left none."""

import time

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.notes import decisions, handovers, questions
from majordomus.notes.authored import signature
from majordomus.notes.handovers import Handover
from majordomus.sessions import baselines, status
from majordomus.sessions import records as sessions
from majordomus.sessions.own_work import Work, work_of
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.tasks import finishing
from majordomus.tasks import records as tasks
from majordomus.tasks.changes import changes_of
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.tasks.taking import follow
from majordomus.views.derived_text import DERIVED_NEXT_ACTION, NO_OBJECTIVE, derived_state
from majordomus.workspace import Workspace


def close_departed(space: Workspace, gone: list[tuple[Session, str]], seconds: float = 10) -> None:
    deadline = time.monotonic() + seconds
    statuses: dict[str, Status] = {}
    for session, why in gone:
        if time.monotonic() < deadline:
            close(space, session, why, statuses)


def close(space: Workspace, session: Session, why: str, statuses: dict[str, Status]) -> None:
    work = work_of(space, session, statuses, is_present=why == "ended")
    there = space.at(work.checkout) if work.checkout else None
    task = tasks.own_task(space.db, session)
    done = _as_done(there, task) if there and task and why == "ended" and not work.uncommitted else None
    if done and status.current(Roster(space), session).status.name == "stalled":
        done = None  # It was quit because it could not go on, not because it had finished.
    with space.db as db:
        # Gemini sends its end event three times at once: only the one that closes the session goes on.
        if closed := sessions.close(db, session, why):
            tasks.note_attendance(db, closed.task_id, closed.seen_at)
            if there and task and done and tasks.own_task(db, sessions.by_id(db, session.id)):
                finishing.close(there, closed, task, done)
            else:
                _derive_handover(space, closed, work, why)
            if there:
                decisions.note_head(db, there.branches, session.id)
            baselines.drop(db, session.id)


def before_compaction(space: Workspace, session: Session, call_id: str) -> None:
    work = work_of(space, session, {}, is_present=True)
    snapshot = baselines.snapshot_of(session.worktree, work.dirty)
    with space.db as db:
        _derive_handover(space, session, work, "was compacted", call_id)
        if work.checkout:
            baselines.take(db, session.id, work.checkout, snapshot)


def _derive_handover(space: Workspace, session: Session, work: Work, how: str, uid: str | None = None) -> None:
    if work.files or work.commits:
        handovers.add(space.db, derived_handover(space, session, tasks.own_task(space.db, session), work, how, uid))


def derived_handover(
    space: Workspace, session: Session, task: Task | None, work: Work, how: str, uid: str | None = None
) -> Handover:
    """Build a derived handover without storing it. The task moves to the handover's branch."""
    if work.checkout:
        space = space.at(work.checkout)
        follow(space, task)
    handover = Handover(
        **signature(space, session, uid),
        objective=task.intent if task else NO_OBJECTIVE,
        current_state=derived_state(work, how),
        next_action=DERIVED_NEXT_ACTION,
        changed_files=work.files,
        derived=True,
        session_id=session.id,
        task_id=task.id if task else None,
    )
    if not work.checkout:
        birth = task.birth if task and task.branch == session.branch else ""
        handover = handover._replace(branch=session.branch, birth=birth, head=session.head, worktree=session.worktree)
    return handover


def _as_done(space: Workspace, task: Task) -> Task | None:
    """The task as completed, if it was announced, its work is all committed and nothing says that more is to come."""
    if task.planned or task.proves or task.setback or task.worktree != space.root or task.head == space.checkout.head:
        return None
    plan = Plan(space)
    is_asking = any(not question.answered_at for question in questions.of_task(space.db, task.id))
    last = handovers.last_of_tasks(space.db, [task.id])
    if is_asking or any(not one.derived for one in last) or plan.prerequisites(task):
        return None
    try:
        changes = changes_of(space, task)
        compacted = next((one for one in last if one.is_plain_derived), None)
        loose_ends = changes.dirty.intersection([*changes.own, *(compacted.changed_files if compacted else ())])
        is_committed = changes.own and not loose_ends and not space.checkout.operation()
        return finishing.completed(plan, task, changes, verified=False) if is_committed else None
    except Refusal:
        return None
