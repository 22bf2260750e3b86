"""Merging who has a task. Two machines can take one, and a session here may hold what has ended elsewhere."""

from typing import Any

from majordomus.continuity.histories import History
from majordomus.continuity.parts import PROGRESS
from majordomus.continuity.records import Version
from majordomus.state.database import Database
from majordomus.tasks import stints
from majordomus.tasks.records import Task


def with_takings(history: History, fields: dict[str, Any]) -> History:
    return history._replace(
        taken=_latest(history.taken, fields["taken"]), relieved=_latest(history.relieved, fields["relieved"])
    )


def rivals(task: Task, history: History, me: str) -> list[str]:
    """The other clones that took the task at the same time as this one or, failing that, as its holder."""
    takers = history.takers
    return sorted(takers - {me if me in takers else task.machine}) if len(takers) > 1 else []


def stays_here(task: Task, history: History, me: str, theirs: Version, machine: str | None) -> bool:
    """Whether work in progress stays here: a machine that never knew of it can end it only by closing the task."""
    is_under_way = not task.machine and not task.outcome and me in history.takers
    return is_under_way and machine != me and theirs.turn == history.versions[PROGRESS].turn


def as_columns(task: Task | None, values: dict[str, Any], me: str) -> dict[str, Any]:
    columns = values | {"work": values["work"] or {}, "held_by": values["held_by"] or ""}
    if values["machine"] != me:
        return columns | {"machine": values["machine"] or "", "worktree": "", "birth": "", "dirty": "null"}
    if task and not task.machine:  # The task is here, so the local values are the current ones.
        columns |= {"branch": task.branch, "head": task.head, "attended_at": task.attended_at}
    return columns | {"machine": "", "held_by": ""}


def let_go(db: Database, task: Task, clone: str) -> None:
    """Tell the sessions that hold it, if a change by that clone has ended their hold."""
    if task.outcome or task.machine:
        what = {None: "taken over", "abandoned": "dropped", "released": "released"}.get(task.outcome, "finished")
        news = f"majordomus: task {task.id} was {what} on machine {clone}; stop working on it."
        stints.end_all(db, task, task.outcome or "taken over", news)


def _latest(ours: dict[str, float], theirs: dict[str, float]) -> dict[str, float]:
    return ours | {clone: max(at, ours.get(clone, at)) for clone, at in theirs.items()}
