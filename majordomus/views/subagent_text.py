"""What a subagent is told of its parent's task, and the parent of what became of that."""

import shlex

from majordomus.tasks.records import Task
from majordomus.tasks.restoring import EarlierTask

GREETING = (
    "majordomus: you are a subagent. The task is your parent's: do not announce, hand over or finish; report to it."
)
REFUSAL = "you are a subagent, and the task is your parent's, so nothing has changed; report to your parent instead"


def not_announced(task: Task | None) -> str:
    stays = "this is your parent's task, and it stays as it is" if task else "no task was opened"
    return f"You are a subagent: {stays}. Go ahead with your work, and report to your parent."


def way_back(earlier: EarlierTask, task: Task) -> str:
    """How to restore the task. A landed or dropped one cannot be taken, so the command then opens a new one."""
    words = [] if task.landed_at or task.outcome == "abandoned" else ["--task", str(task.id)]
    words += [f"--scope={pattern}" for pattern in earlier.scope or ["."]]
    command = shlex.join(["majordomus", "announce", *words, "--", earlier.intent])
    return (
        f"majordomus: your task {task.id} was changed or ended while a subagent ran. "
        f"If you did not do that yourself, restore it from the checkout's root with `{command}`."
    )
