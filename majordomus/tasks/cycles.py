"""Tasks that wait for each other. A task waits for those that it comes after, and a goal for its children."""

import graphlib
from collections.abc import Collection

from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks.records import Task


def cycle_through(db: Database, task: Task) -> list[Task]:
    """A cycle that this task is in or leads to, with its first task repeated at the end. Empty if there is none."""
    if not (task.parent or tasks.following(db, task)) and task.uid not in task.after:
        return []  # Nothing waits for it, as for most new tasks.
    reached, pending = {task.uid: task}, [task]
    while pending:
        one = pending.pop()
        needed = [*filter(None, (tasks.with_uid(db, uid) for uid in one.after)), *tasks.children_of(db, one)]
        new = {other.uid: other for other in needed if other.uid not in reached and not other.is_closed}
        reached |= new
        pending += new.values()
    return cycle_among(reached.values())


def cycle_among(unclosed: Collection[Task]) -> list[Task]:
    """Any cycle among these tasks. `task edit` refuses one, but two machines can each add half of it."""
    by_uid, order = {task.uid: task for task in unclosed}, graphlib.TopologicalSorter[str]()
    for task in unclosed:
        order.add(task.uid, *task.after)
        if task.parent in by_uid and task.parent:
            order.add(task.parent, task.uid)
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return [by_uid[uid] for uid in reversed(error.args[1])]
    return []
