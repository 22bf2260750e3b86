"""Writing tasks down for later, and changing them."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.notes.authored import required, signature
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks.cycles import cycle_through
from majordomus.tasks.records import MOST_INTENT, TASKS, Task
from majordomus.workspace import Workspace

MOST_LINKS = 200


class Wording(NamedTuple):
    """What is given for a task. None leaves a part as it is, and an empty value clears it."""

    intent: str | None = None
    scope: list[str] | None = None
    details: str | None = None
    after: Sequence[int] | None = None
    parent: int | None = None
    proves: Sequence[str] | None = None


def add(space: Workspace, session: Session | None, given: Wording, uid: str | None = None) -> Task:
    blank = Task(**signature(space, session, uid), intent="", attended_at=time.time(), planned=True)
    with space.db as db:
        if sent_before := tasks.with_uid(db, blank.uid):
            return sent_before
        task = TASKS.store(db, _reworded(db, blank._replace(worktree=""), given))
        return _kept(db, task, given, "task.added")


def edit(db: Database, number: int, given: Wording) -> Task:
    with db:
        before = tasks.unclosed_by_id(db, number)
        return _kept(db, TASKS.change(db, before, _reworded(db, before, given)), given, "task.edited")


def _kept(db: Database, task: Task, given: Wording, event: str) -> Task:
    if (given.after or given.parent) and (cycle := cycle_through(db, task)):
        steps = " waits for ".join(
            "the new task" if one == task and event == "task.added" else str(one.id) for one in cycle
        )
        raise Refusal(f"that would make a cycle: {steps}; leave one of those links out")
    if given.scope is not None:
        tasks.set_scope(db, task, given.scope, time.time())
    events.emit(db, event, task=task.id)
    return task


def _reworded(db: Database, task: Task, given: Wording) -> Task:
    if max(len(given.after or ()), len(given.proves or ())) > MOST_LINKS:
        raise Refusal(f"a task can name {MOST_LINKS} tasks or guarantees at most; group them under a goal")
    if given.intent is not None:
        task = task._replace(intent=required(given.intent, "the intent", MOST_INTENT))
    if given.details is not None:
        task = task._replace(details=given.details and required(given.details, "the text of --details"))
    if given.proves is not None:
        task = task._replace(proves=list(dict.fromkeys(given.proves)))
    if given.parent is not None:
        task = task._replace(parent=tasks.unclosed_by_id(db, given.parent).uid if given.parent else None)
    if given.after is not None:
        after = [_dependency(db, number).uid for number in dict.fromkeys(given.after)]
        if task.outcome == "blocked":
            task = task._replace(awaited=[*(uid for uid in task.awaited if uid not in task.after), *after])
        task = task._replace(after=after)
    return task


def _dependency(db: Database, number: int) -> Task:
    if (task := tasks.by_id(db, number)).outcome == "abandoned":
        raise Refusal(f"task {number} was dropped, and will never land; name another, or leave it out")
    return task
