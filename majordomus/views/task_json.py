"""A task as scripts, tools and pages get it."""

from collections.abc import Iterator

from majordomus.tasks import records as tasks
from majordomus.tasks.plan import Plan, Prerequisite, State
from majordomus.tasks.records import Task
from majordomus.tasks.reserving import reservation
from majordomus.text import listing, path_text
from majordomus.views import json_types
from majordomus.workspace import age

_MOST_NAMED = 8


def task_json(plan: Plan, task: Task) -> json_types.Task:
    state, attendance = plan.state(task), plan.attendances.of(task)
    waits = [] if task.is_closed or state == "ready" else plan.waits_for(task)
    branch = plan.space.branches.name_now(task.mark) if task.begun_at and not task.is_closed else None
    parent = plan.task(task.parent) if task.parent else None
    return {
        "id": task.id,
        "intent": task.intent,
        "state": state,
        "scope": tasks.scope_of(plan.space.db, task),
        "details": task.details,
        "after": [one.id for one in map(plan.task, task.after) if one],
        "parent": parent.id if parent else None,
        "proves": task.proves,
        "waits_for": [one.task.id for one in waits if one.task],
        "holder": plan.holder(task),
        "author": task.author,
        "branch": (branch or task.branch) if task.begun_at else None,
        "worktree": task.worktree or None,
        "reserved_for": reservation(task),
        "origin": task.origin or None,
        "machine": task.machine or None,
        "also_taken_on": task.rivals,
        "claims_live": attendance.holds_claims,
        "outcome": task.outcome,
        "verified": task.verified,
        "last_seen_seconds_ago": age(attendance.seen_at),
        "remarks": list(_remarks(plan, task, state, waits, branch)),
    }


def _remarks(plan: Plan, task: Task, state: State, waits: list[Prerequisite], branch: str | None) -> Iterator[str]:
    if state in ("active", "paused", "blocked", "done"):
        who = f"{plan.holder(task)} " if state == "active" else ""
        gone = "" if branch or task.machine or state == "done" else ", which is gone"
        machine = f", machine {task.machine}" if task.machine else ""
        yield f"{who}on {path_text(branch or task.branch)}{gone}{machine}"
    if waits:
        more = f" and {len(waits) - _MOST_NAMED} more" if waits[_MOST_NAMED:] else ""
        yield f"waits for {', '.join(_awaited(plan, one) for one in waits[:_MOST_NAMED])}{more}"
    if path := reservation(task):
        yield f"reserved for {'this worktree' if path == plan.space.root else path_text(path)}"
    if task.setback and not task.is_closed:
        yield task.setback
    if state == "blocked":
        yield from (f"waits for the answer to question {question.id}" for question in plan.unanswered_for(task))
    if state == "done" and task.work.get("uncommitted"):
        yield f"finished with {listing(task.work['uncommitted'], 3)} uncommitted"
    if task.outcome == "completed" and not task.verified:
        yield "not verified"
    if task.rivals:
        yield f"also taken on machine {', '.join(task.rivals)}"


def _awaited(plan: Plan, needed: Prerequisite) -> str:
    if not needed.task:
        return "a task that this clone does not know"
    state = plan.state(needed.task)
    return f"{'child ' if needed.is_child else ''}{needed.task.id} ({'done, not landed' if state == 'done' else state})"
