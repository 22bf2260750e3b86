"""Giving a session its task back, after a subagent that could not be told from it has changed or ended that."""

from typing import NamedTuple

from majordomus.sessions import subagents
from majordomus.sessions.records import Session
from majordomus.sessions.subagents import Subagent
from majordomus.state.database import Database
from majordomus.tasks import records as tasks


class EarlierTask(NamedTuple):
    id: int
    intent: str
    scope: list[str]


def keep(db: Database, session: Session, operation: str) -> None:
    """Call it before a change to the session's task."""
    if (suspect := subagents.under_suspicion(db, session.id, operation)) and (task := tasks.own_task(db, session)):
        subagents.keep_task(db, suspect, EarlierTask(task.id, task.intent, tasks.scope_of(db, task))._asdict())


def lost(db: Database, session: Session, subagent: Subagent) -> EarlierTask | None:
    """The task that was kept, unless the session still has it as it was."""
    if not subagent.task_before:
        return None
    earlier, task = EarlierTask(**subagent.task_before), tasks.own_task(db, session)
    return None if task and earlier == (task.id, task.intent, tasks.scope_of(db, task)) else earlier
