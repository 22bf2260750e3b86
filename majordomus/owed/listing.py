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
    found = _studied(plan, tasks.TASKS.everything(db)) if everything else _not_known_to_have_landed(plan)
    states = {task.id: plan.state(task) for task in found}
    if not everything:
        found = [*(task for task in found if states[task.id] != "landed"), *_landed_unverified(plan)]
    return sorted(found, key=lambda task: (get_args(State).index(states.get(task.id, "landed")), task.id))


def by_state(plan: Plan) -> dict[str, list[Task]]:
    """The tasks that have yet to land, under each state that one can have."""
    found: dict[str, list[Task]] = {state: [] for state in get_args(State)}
    for task in _not_known_to_have_landed(plan):
        found[plan.state(task)].append(task)
    return {state: those for state, those in found.items() if state not in ("landed", "dropped")}


def _not_known_to_have_landed(plan: Plan) -> list[Task]:
    return _studied(plan, [*tasks.unclosed(plan.space.db), *tasks.done(plan.space.db, MOST_WATCHED)])


def _studied(plan: Plan, found: list[Task]) -> list[Task]:
    """Git is asked about them all at once."""
    plan.remember(found)
    plan.landings.look_for(task for task in found if task.outcome == "completed")
    return found


def _landed_unverified(plan: Plan) -> list[Task]:
    return [task for task in tasks.lately_unverified(plan.space.db) if plan.state(task) == "landed"]
