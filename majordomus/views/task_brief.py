"""All that a stranger needs in order to do a task."""

from majordomus.errors import Refusal
from majordomus.layer.rule_index import rules_for_scope
from majordomus.notes import questions
from majordomus.owed.notes import handovers_of
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.views import json_types
from majordomus.views.as_json import handover_json, question_json
from majordomus.views.task_json import task_json


def task_brief(plan: Plan, task: Task, warnings: list[str], *, is_news: bool = True) -> json_types.TaskBrief:
    """A session that had the task already is not told it all again."""
    space, shown = plan.space, task_json(plan, task)
    if not is_news:
        return {"task": shown, "warnings": warnings, "handovers": [], "questions": [], "rules": []}
    try:
        rules = rules_for_scope(space.checkout, shown["scope"])
    except Refusal as problem:
        rules, warnings = [], [*warnings, f"Its rules cannot be listed: {problem}."]
    return {
        "task": shown,
        "warnings": warnings,
        "handovers": [handover_json(space, one) for one in handovers_of(space.db, task)],
        "questions": [question_json(space.db, one) for one in questions.of_task(space.db, task.id)],
        "rules": [{"id": one.id, "file": one.file, "summary": one.summary} for one in rules],
    }
