"""What a session should know when it has taken, added or dropped a task."""

from collections.abc import Iterator

from majordomus.notes import handovers
from majordomus.tasks.announcing import Announced
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.tasks.reserving import reservation
from majordomus.text import path_text, quoted


def cautions(plan: Plan, task: Task, before: Task | None) -> Iterator[str]:
    """For a session that has just taken `task`, which was `before`."""
    branches = plan.space.branches
    if missing := plan.missing_here(task):
        numbers, trunk = ", ".join(str(one.id) for one in missing), path_text(branches.tips.trunk)
        is_fetched = len(branches.tips.trunk_tips) > 1
        merge = f"`git merge {trunk}`" + (f", or origin/{trunk} if that is ahead" if is_fetched else "")
        yield f"This checkout lacks the work of task {numbers}. Bring in the trunk first: {merge}."
    if before and before.begun_at and before.head != task.head and not branches.is_here(before.mark):
        yield f"It was begun on branch {path_text(branches.name_now(before.mark) or before.branch)}; look there first."
    if before and (path := reservation(before)) and path != plan.space.root:
        yield f"It was reserved for the worktree {path_text(path)}, and no longer is."
    if before and before.machine and before.held_by:
        yield f"{before.held_by} on machine {before.machine} had it when that machine last published."


def announcement_cautions(plan: Plan, announced: Announced, intent: str) -> Iterator[str]:
    task, before = announced.task, announced.before
    if announced.was_own and before and before.intent != task.intent:
        yield f"This replaced {quoted(before.intent)}. To keep several pieces of work, use `majordomus task add`."
    if task.planned and intent.strip() not in ("", task.intent):
        yield f"A planned task keeps its intent; `majordomus task edit {task.id}` changes it, and `task add` adds one."
    if not announced.was_own:
        yield from cautions(plan, task, before)
        for one in [one for one in handovers.loose(plan.space) if not one.is_plain_derived][:3]:
            remedy = f"if this is that work, run `majordomus announce --handover {one.id}`"
            yield f"Handover {one.id}, {quoted(one.objective, 80)}, is still owed; {remedy}."


def about_cycle(cycle: list[Task]) -> list[str]:
    steps = " waits for ".join(str(task.id) for task in cycle)
    return [f"There is a cycle: {steps}. Take one link out with `majordomus task edit`."] if cycle else []


def about_stranded(following: list[Task]) -> list[str]:
    return [
        f"Task {one.id} comes after it, and waits until `majordomus task edit {one.id}` changes that."
        for one in following
    ]
