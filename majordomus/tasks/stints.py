"""The `stints` table: which sessions have had a task, in what words, and how that ended for them."""

import time
from typing import NamedTuple

from majordomus.messages import inbox
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state.database import Database
from majordomus.state.table import Table
from majordomus.tasks.records import Task


class Stint(NamedTuple):
    session_id: int
    task_id: int
    intent: str
    taken_at: float
    ended_at: float | None = None
    outcome: str | None = None

    def includes(self, when: float) -> bool:
        return self.taken_at < when < (self.ended_at or float("inf"))


_STINTS = Table("stints", Stint, ("session_id", "task_id"))


def begin(db: Database, session: Session, task: Task) -> None:
    """Start the session's stint on this task, or update its intent. A session has one task at a time."""
    current = _current(db, session)
    if current and current.task_id == task.id:
        _STINTS.change(db, current, current._replace(intent=task.intent))
        return
    _end(db, session, "left")
    _STINTS.write(db, Stint(session.id, task.id, task.intent, taken_at=time.time()))
    sessions.change(db, session._replace(task_id=None), session._replace(task_id=task.id))


def end_all(db: Database, task: Task, outcome: str, news: str | None, by: Session | None = None) -> list[Session]:
    """Take the task from the sessions that have it. All but the one that did this are told the `news`."""
    holders = sessions.of_task(db, task.id)
    for session in holders:
        _end(db, session, outcome)
        if news and not (by and by.id == session.id):
            inbox.send_news(db, news, session_id=session.id)
    return holders


def note_edit(db: Database, task: Task, editor: Session | None) -> None:
    """After a task is edited, update its holder's stint if the holder edited it, and else tell the holder."""
    for session in sessions.of_task(db, task.id):
        if editor and editor.id == session.id:
            begin(db, session, task)
        else:
            news = f"majordomus: your task {task.id} has been edited; see `majordomus task show {task.id}`."
            inbox.send_news(db, news, session_id=session.id)


def of_session(db: Database, session_id: int) -> list[Stint]:
    return _STINTS.where(db, "session_id = ? ORDER BY taken_at", session_id)


def of_task(db: Database, task: Task) -> list[Stint]:
    return _STINTS.where(db, "task_id = ?", task.id)


def has_had(db: Database, session: Session, task: Task) -> bool:
    return any(stint.session_id == session.id for stint in of_task(db, task))


def sessions_of(db: Database, task: Task) -> list[Session]:
    """Every session that has had the task."""
    return sessions.by_ids(db, (stint.session_id for stint in of_task(db, task)))


def _current(db: Database, session: Session) -> Stint | None:
    return _STINTS.first(db, "session_id = ? AND task_id = ?", session.id, session.task_id)


def _end(db: Database, session: Session, outcome: str) -> None:
    if stint := _current(db, session):
        _STINTS.change(db, stint, stint._replace(outcome=outcome, ended_at=time.time()))
    sessions.change(db, session, session._replace(task_id=None))
