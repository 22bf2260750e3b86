"""Closing the sessions that have gone, and deriving a handover for one that left none."""

import time

from majordomus.git.changes import Status
from majordomus.notes import handovers
from majordomus.notes.authored import signature
from majordomus.notes.handovers import Handover
from majordomus.sessions import baselines
from majordomus.sessions import records as sessions
from majordomus.sessions.own_work import Work, work_of
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.tasks import records as tasks
from majordomus.views.note_text import DERIVED_NEXT_ACTION, NO_OBJECTIVE, derived_state
from majordomus.workspace import Workspace


def departed(space: Workspace) -> list[tuple[Session, str]]:
    """The sessions that died or timed out and are not closed yet, with the reason; this branch's first."""
    roster = Roster(space)
    gone = [(session, why) for session in roster.unclosed if (why := roster.departure(session))]
    return sorted(gone, key=lambda pair: pair[0].branch != space.checkout.branch)


def close_departed(space: Workspace, gone: list[tuple[Session, str]], seconds: float = 10) -> None:
    deadline = time.monotonic() + seconds
    statuses: dict[str, Status] = {}
    for session, why in gone:
        if time.monotonic() < deadline:
            close(space, session, why, statuses)


def close(space: Workspace, session: Session, why: str, statuses: dict[str, Status]) -> None:
    work = work_of(space, session, statuses, is_present=why == "ended")
    with space.db as db:
        # Gemini sends its end event three times at once: only the one that closes the session goes on.
        if closed := sessions.close(db, session, why):
            tasks.note_attendance(db, closed.task_id, closed.seen_at)
            _derive_handover(space, closed, work, why)
            baselines.drop(db, session.id)


def before_compaction(space: Workspace, session: Session, call_id: str) -> None:
    work = work_of(space, session, {}, is_present=True)
    snapshot = baselines.snapshot_of(session.worktree, work.dirty)
    with space.db as db:
        _derive_handover(space, session, work, "was compacted", call_id)
        if work.checkout:
            baselines.take(db, session.id, work.checkout, snapshot)


def _derive_handover(space: Workspace, session: Session, work: Work, how: str, uid: str | None = None) -> None:
    if not (work.files or work.commits):
        return
    task = tasks.own_task(space.db, session)
    branch, head = work.checkout.position() if work.checkout else (session.branch, session.head)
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
    handovers.add(space.db, handover._replace(branch=branch, head=head, worktree=session.worktree))
