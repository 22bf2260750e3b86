"""The plan in sentences: what is owed."""

from majordomus.owed.proposal import LOOKED_AT, OLD_COMMITS, OLD_SECONDS, Doubt, Proposal
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.tasks.reserving import reservation, reserved_here
from majordomus.text import ago, count, listing, path_text, quoted
from majordomus.workspace import age

_DOUBTS: dict[Doubt, str] = {
    "old": f"it is old (over {OLD_SECONDS // 86400} days, or {OLD_COMMITS} commits)",
    "diverged": "the history has changed under it",
    "derived": "its session left no handover of its own",
    "blocked": "it is blocked",
    "fetched": "it comes from another machine",
}


def owed_line(plan: Plan, proposal: Proposal | None) -> str:
    if not proposal:
        return _nothing_owed(plan)
    if proposal.task:
        line = f"Owed: {task_summary(plan, proposal.task)}."
    else:
        line = f"Owed: the Next Action of handover {proposal.handover and proposal.handover.id}."
    if proposal.doubts:
        return f"{line} Ask the user first, since {doubts_text(proposal)}; then `{taking_command(proposal)}` takes it."
    if proposal.handover and proposal.handover.private:
        return (
            f"{line} Your user has asked for it to be carried on, so go on without asking, and keep to what they "
            f"asked for in handover {proposal.handover.id}. Take it with `{taking_command(proposal)}`."
        )
    return f"{line} Take it with `{taking_command(proposal)}`."


def task_summary(plan: Plan, task: Task) -> str:
    where = f" on machine {task.machine}" if task.machine else ""
    left = f", left{where} {ago(age(task.attended_at))}" if task.begun_at else ""
    if path := reservation(task):
        left += f", reserved for {'this worktree' if path == plan.space.root else path_text(path)}"
    setback = f"; {task.setback}" if task.setback else ""
    return f"{plan.state(task)} task {task.id}{left}: {intent_and_scope(plan.space.db, task)}{setback}"


def intent_and_scope(db: Database, task: Task, most: int = 6) -> str:
    return f"{quoted(task.intent, 300)}; scope {listing(tasks.scope_of(db, task), most) or 'not set'}"


def doubts_text(proposal: Proposal) -> str:
    return ", and ".join(_DOUBTS[doubt] for doubt in proposal.doubts)


def taking_command(proposal: Proposal) -> str:
    if not proposal.task:
        return f"majordomus announce --handover {proposal.handover and proposal.handover.id} --scope PATH..."
    return f"majordomus announce --task {proposal.task.id}" if proposal.task.begun_at else "majordomus task next"


def _nothing_owed(plan: Plan) -> str:
    if task := reserved_here(plan.space):
        return f"Nothing is owed here yet: {task_summary(plan, task)}. `majordomus task next` says what holds it up."
    planned, unclosed = tasks.count_not_begun(plan.space.db), tasks.count_unclosed(plan.space.db)
    if planned > LOOKED_AT:
        return f"None of the first {LOOKED_AT} planned tasks is ready; `majordomus task next` looks at all {planned}."
    if unclosed:
        return f"Nothing is owed here now; `majordomus task list` shows {count(unclosed, 'open task')}."
    return "Nothing is owed."
