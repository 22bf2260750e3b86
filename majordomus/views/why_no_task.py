"""Why `task next` has nothing to hand out."""

from majordomus.owed.next_task import Chooser
from majordomus.tasks import records as tasks
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.views.task_json import task_json

_MOST_NAMED = 8


def why_none(plan: Plan, chooser: Chooser) -> str:
    if chooser.reserved:
        return f"No task can be taken now. {_held_for(plan, chooser, chooser.reserved)}"
    if not (unclosed := tasks.unclosed(plan.space.db)):
        return "No task is open; `majordomus task add` writes one down."
    plan.remember(unclosed)
    rivals = {task.id: rival for task, rival in chooser.passed_over}
    reasons = []
    for task in sorted(unclosed, key=lambda one: one.id not in rivals)[:_MOST_NAMED]:
        if rival := rivals.get(task.id):
            reasons.append(f"Task {task.id} overlaps task {rival.id}, which {plan.holder(rival)} has.")
        else:
            shown = task_json(plan, task)
            is_free = shown["state"] == "paused" and not shown["reserved_for"]
            take = f"; take it with `majordomus announce --task {task.id}`" if is_free else ""
            reasons.append(f"Task {task.id} is {shown['state']}: {'; '.join(shown['remarks'])}{take}.")
    more = [f"`majordomus task list` shows {len(unclosed) - _MOST_NAMED} more."] if unclosed[_MOST_NAMED:] else []
    return "\n".join(["No task can be taken now.", *reasons, *more])


def _held_for(plan: Plan, chooser: Chooser, task: Task) -> str:
    """Why the task that this worktree was made for cannot begin."""
    shown = task_json(plan, task)
    if rival := next((rival for one, rival in chooser.passed_over if one.id == task.id), None):
        why = f"overlaps task {rival.id}, which {plan.holder(rival)} has"
    else:
        why = f"is {shown['state']}: {'; '.join(shown['remarks'])}"
    other = "No other is handed out here meanwhile; `majordomus announce --task ID` takes one by its id."
    return f"Task {task.id}, which this worktree was made for, {why}. {other}"
