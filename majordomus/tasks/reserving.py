"""Keeping a task for the worktree that was made for it."""

from majordomus.errors import Refusal
from majordomus.git.checkout import checkout_at
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import TASKS, Task
from majordomus.text import path_text
from majordomus.workspace import Workspace


def reservation(task: Task) -> str | None:
    """The worktree that it is kept for. Plain git may have removed that, and then it is free again."""
    return task.reserved_for if task.reserved_for and not task.is_closed and checkout_at(task.reserved_for) else None


def reserved_here(space: Workspace) -> Task | None:
    is_main = space.checkout.git_dir == space.checkout.common_dir  # The main checkout has no reservations.
    return None if is_main else next(iter(tasks.reserved_for(space.db, space.root)), None)


def reservable(plan: Plan, number: int) -> Task:
    task = tasks.unclosed_by_id(plan.space.db, number)
    if holder := plan.holder(task):
        raise Refusal(f"{holder} is working on task {number}; choose another, or have it released first")
    if path := reservation(task):
        raise Refusal(f"task {number} is reserved for {path_text(path)}; start there, or remove that worktree")
    return task


def reserve(plan: Plan, number: int, path: str) -> None:
    with plan.space.db as db:
        task = reservable(Plan(plan.space, plan.landings), number)
        TASKS.change(db, task, task._replace(reserved_for=path))


def end_reservations(db: Database, path: str) -> None:
    for task in tasks.reserved_for(db, path):
        TASKS.change(db, task, task._replace(reserved_for=""))
