"""Bringing a done task to the trunk."""

from collections.abc import Callable

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TYPED, capability
from majordomus.errors import Refusal
from majordomus.git.checkout import find_checkout
from majordomus.landing import landing
from majordomus.landing.choosing import require_allowed, task_to_land
from majordomus.landing.journal import turn
from majordomus.landing.mending import mend
from majordomus.tasks.landings import Landings, note_landed
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.views import landing_findings
from majordomus.views.findings import passed, summarise
from majordomus.views.json_types import Finding, Finished
from majordomus.views.task_json import task_json


@capability("run", TYPED)
def land(call: Call, id: int = 0, on_queueing: Callable[[], None] = lambda: None) -> Finished:
    """Merge the trunk into a done task's branch, verify that, and fast-forward the trunk."""
    call.refuse_subagent("land")
    session = call.author()
    call.space.db.require_writable()
    chosen = task_to_land(call.space, id)
    require_allowed(call.space, session, chosen)
    with turn(call.checkout.state_dir, on_queueing) as journal:
        mend(journal)
        space = call.space.at(find_checkout(call.checkout.root))
        task = task_to_land(space, chosen.id)  # The landing before this one may have changed it.
        if Landings(space).has_landed(task):
            return _result(call, task, [passed("trunk", f"task {task.id} has landed already")])
        outcome = landing.land(space, journal, session, task)
        if outcome.failure and outcome.failure.state == "cancelled":
            raise Refusal(f"run {outcome.failure.id} was cancelled, and nothing has changed; land it again")
        if setback := landing_findings.setback(outcome):
            task = landing.reopen(space.db, task, setback, landing_findings.news(task.id, setback), session)
        else:
            task = note_landed(space.db, task, commit=outcome.attempt.result)
        return _result(call, task, list(landing_findings.findings(space, outcome)))


def _result(call: Call, task: Task, findings: list[Finding]) -> Finished:
    plan = Plan(call.space.at(find_checkout(call.checkout.root)))
    plan.landings.record_all()  # The branch may have brought other tasks with it.
    return {**summarise(findings), "task": task_json(plan, task)}
