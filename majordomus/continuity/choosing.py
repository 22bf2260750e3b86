"""Which of this clone's own records a publish takes."""

from collections.abc import Callable, Collection

from majordomus.continuity.tables import Row
from majordomus.notes.decisions import Decision
from majordomus.notes.handovers import Handover
from majordomus.notes.questions import Question
from majordomus.tasks.records import Task


def choose(rows: list[Row], is_on_a_chosen_branch: Callable[[Row], bool], on_the_remote: Collection[str]) -> list[Row]:
    """The records to publish, out of all local `rows`. `on_the_remote` are the uids that any clone has published."""
    tasks = {row.id: row for row in rows if isinstance(row, Task)}
    own = _without_replaced([row for row in rows if not row.origin])
    chosen = {row.uid for row in own if _goes_by_itself(row, is_on_a_chosen_branch)}.union(on_the_remote)
    notes = [
        (row.uid, tasks[row.task_id].uid)
        for row in own
        if isinstance(row, Handover | Question) and row.task_id in tasks
    ]
    chosen.update([task for note, task in notes if note in chosen])
    _add_what_they_refer_to({task.uid: task for task in tasks.values()}, chosen)
    chosen.update([note for note, task in notes if task in chosen])
    # A replacement goes too, or other clones would keep the replaced decision in force.
    for decision in sorted((row for row in own if isinstance(row, Decision)), key=lambda row: row.id):
        if decision.replaces in chosen:
            chosen.add(decision.uid)
    return [row for row in own if row.uid in chosen]


def _goes_by_itself(row: Row, is_on_a_chosen_branch: Callable[[Row], bool]) -> bool:
    if isinstance(row, Task):
        return row.planned or (row.landed_at is None and row.outcome != "abandoned" and is_on_a_chosen_branch(row))
    return is_on_a_chosen_branch(row)


def _without_replaced(rows: list[Row]) -> list[Row]:
    """Of the derived handovers, only the last of a task or a branch is ever offered."""
    derived = sorted((row for row in rows if isinstance(row, Handover) and row.derived), key=lambda row: row.id)
    last = {row.task_id or row.branch: row.uid for row in derived}
    replaced = {row.uid for row in derived} - set(last.values())
    return [row for row in rows if row.uid not in replaced]


def _add_what_they_refer_to(tasks: dict[str, Task], chosen: set[str]) -> None:
    children: dict[str | None, list[str]] = {}
    for task in tasks.values():
        children.setdefault(task.parent, []).append(task.uid)
    waiting = [uid for uid in chosen if uid in tasks]
    while waiting:
        task = tasks[waiting.pop()]
        for uid in (*task.after, *task.awaited, task.parent, *children.get(task.uid, ())):
            if uid and uid not in chosen:
                chosen.add(uid)
                if uid in tasks:
                    waiting.append(uid)
