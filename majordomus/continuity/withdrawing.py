"""Dropping the fetched records that no ref holds any more."""

from collections.abc import Collection

from majordomus.continuity import histories
from majordomus.continuity.tables import TABLES
from majordomus.notes import handovers, questions
from majordomus.notes.handovers import HANDOVERS
from majordomus.notes.questions import QUESTIONS
from majordomus.state.database import Database
from majordomus.tasks.records import Task


def withdraw(db: Database, me: str, clone: str, kept: Collection[str]) -> None:
    """Drop the records that `clone` used to publish and that are not in `kept`, unless another still has them."""
    gone = histories.published_by(db, clone, but_for=kept)
    for table in TABLES.values():
        for row in table.fetched(db, clone, gone, but_for=kept):
            history = histories.of(db, row, me)
            sources = [source for source in history.sources if source != clone]
            if sources or _is_worked_on_here(row):
                histories.store(db, history._replace(sources=sources))
                if sources and len(table.by_uid(db, row.uid)) == 1:
                    table.adopt(db, row, row._replace(origin=sources[0]))
                continue
            if isinstance(row, Task):
                _detach_notes(db, row)
            table.remove(db, row.id)
            histories.remove(db, row.uid)


def _is_worked_on_here(row: object) -> bool:
    return isinstance(row, Task) and row.begun_at is not None and not row.machine and not row.is_closed


def _detach_notes(db: Database, task: Task) -> None:
    settled = task.outcome if task.is_closed else None
    for handover in handovers.of_task(db, task.id):
        HANDOVERS.adopt(db, handover, handover._replace(task_id=None, settled=settled))
    for question in questions.of_task(db, task.id):
        QUESTIONS.adopt(db, question, question._replace(task_id=None))
