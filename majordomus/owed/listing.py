"""Which tasks `task list` shows, and in what order."""

from typing import get_args

from majordomus.tasks import records as tasks
from majordomus.tasks.landings import MOST_WATCHED
from majordomus.tasks.plan import Plan, State
from majordomus.tasks.records import Task


def listed(plan: Plan, *, only_ready: bool, everything: bool) -> list[Task]:
    """By state, then by number. Of the landed ones it keeps only the last few that nobody verified."""
    db = plan.space.db
    if only_ready:
        plan.remember(found := list(tasks.not_begun(db)))
        needed = (plan.task(uid) for uid in {uid for task in found for uid in task.after})
        plan.landings.look_for(task for task in needed if task and task.outcome == "completed")
        return [task for task in found if plan.state(task) == "ready"]
    found = tasks.TASKS.everything(db) if everything else [*tasks.unclosed(db), *tasks.done(db, MOST_WATCHED)]
    plan.remember(found)
    plan.landings.look_for(task for task in found if task.outcome == "completed")
    states = {task.id: plan.state(task) for task in found}
    if not everything:
        found = [*(task for task in found if states[task.id] != "landed"), *_landed_unverified(plan)]
    return sorted(found, key=lambda task: (get_args(State).index(states.get(task.id, "landed")), task.id))


def _landed_unverified(plan: Plan) -> list[Task]:
    return [task for task in tasks.lately_unverified(plan.space.db) if plan.state(task) == "landed"]
