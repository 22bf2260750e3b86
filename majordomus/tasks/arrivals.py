"""Asking git about completed tasks. `landings.py` remembers the answers."""

import functools
from collections.abc import Callable

from majordomus.git import fate
from majordomus.git.ancestry import merged
from majordomus.git.branches import Branches
from majordomus.git.landing import Work
from majordomus.tasks.records import Task


def landing_tests(branches: Branches, completed: list[Task]) -> dict[str, Callable[[], bool]]:
    """For each task's uid, a test of whether it has landed. One call of git finds all that were merged."""
    tips = {task.uid: work.tip for task in completed if (work := _work_of(task)) and not work.uncommitted}
    in_trunk = merged(branches.checkout.root, set(tips.values()), branches.tips.trunk_tips)

    def has_landed(task: Task) -> bool:
        return tips.get(task.uid) in in_trunk or fate.has_landed(branches, task.mark, _work_of(task))

    return {task.uid: functools.partial(has_landed, task) for task in completed}


def is_in_checkout(branches: Branches, task: Task) -> bool:
    return fate.is_in_checkout(branches, task.mark, _work_of(task))


def _work_of(task: Task) -> Work | None:
    """None for one that was completed before work was recorded."""
    return Work(**task.work) if task.work else None
