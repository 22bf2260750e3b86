"""The records that have some words, the newest first."""

from typing import NamedTuple

from majordomus.notes.decisions import DECISIONS, Decision
from majordomus.notes.handovers import HANDOVERS, Handover
from majordomus.notes.questions import QUESTIONS, Question
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import search_index
from majordomus.state.browsing import Paging
from majordomus.state.database import Database
from majordomus.state.search_schema import Kind
from majordomus.tasks import stints
from majordomus.tasks.records import TASKS, Task, scope_of

Record = Session | Task | Handover | Decision | Question
_READERS = {
    "session": sessions.by_id,
    "task": TASKS.by_id,
    "handover": HANDOVERS.by_id,
    "decision": DECISIONS.by_id,
    "question": QUESTIONS.by_id,
}


class Found(NamedTuple):
    """`counts` are of every kind, whichever was asked for."""

    hits: list[tuple[Kind, Record]]
    counts: dict[Kind, int]
    paging: Paging


def find(db: Database, text: str, kind: Kind | None, page: int, size: int) -> Found:
    counts = search_index.counts(db, text)
    paging = Paging.nearest(page, counts[kind] if kind else sum(counts.values()), size)
    keys = search_index.newest(db, text, kind, paging.skipped, size)
    return Found([(one, record) for one, number in keys if (record := _READERS[one](db, number))], counts, paging)


def texts_of(db: Database, record: Record) -> list[str]:
    """The record's texts, the most descriptive first."""
    match record:
        case Session():
            return [*(one.intent for one in reversed(stints.of_session(db, record.id))), record.session]
        case Task():
            return [record.intent, record.details, ", ".join(scope_of(db, record))]
        case Handover():
            return [record.objective, record.next_action, record.current_state, ", ".join(record.changed_files)]
        case Decision():
            return [record.what, record.why]
        case Question():
            return [record.question, record.answer or ""]
