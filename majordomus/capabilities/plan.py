"""The plan: writing tasks down, reading their states, and taking the next."""

from collections.abc import Sequence
from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, TYPED, capability
from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.owed.listing import listed
from majordomus.owed.next_task import Chooser
from majordomus.sessions import baselines
from majordomus.tasks import finishing, planning, stints
from majordomus.tasks import records as tasks
from majordomus.tasks.cycles import cycle_among
from majordomus.tasks.landings import note_landed
from majordomus.tasks.plan import Plan
from majordomus.tasks.planning import Wording
from majordomus.tasks.records import Task
from majordomus.tasks.scope import normalise_scope
from majordomus.tasks.taking import take
from majordomus.views import task_cautions
from majordomus.views.json_types import NextTask, OneTask, TaskBrief, Tasks
from majordomus.views.task_brief import task_brief
from majordomus.views.task_json import task_json
from majordomus.views.why_no_task import why_none


@capability("state", TOOL)
def task_add(
    call: Call,
    intent: str,
    scope: Sequence[str] = (),
    details: Annotated[str, "What a stranger needs to do it"] = "",
    after: Annotated[Sequence[int], "Tasks that must land first"] = (),
    parent: Annotated[int, "Its goal"] = 0,
    proves: Annotated[Sequence[str], "Guarantees"] = (),
) -> OneTask:
    """Write a task down for any session to take."""
    call.refuse_subagent_on(parent, "task_add")
    given = Wording(intent, _scope(call, scope), details, after, parent, _guarantees(call, proves))
    return _one(call, planning.add(call.space, call.author(), given, call.uid))


@capability("state", TOOL)
def task_edit(
    call: Call,
    id: int,
    intent: str | None = None,
    scope: Sequence[str] | None = None,
    details: str | None = None,
    after: Sequence[int] | None = None,
    parent: int | None = None,
    proves: Sequence[str] | None = None,
) -> OneTask:
    """Replace the given parts of a task."""
    for changed in (id, parent):  # A goal waits for its children.
        call.refuse_subagent_on(changed, "task_edit")
    given = Wording(intent, _scope(call, scope), details, after, parent, _guarantees(call, proves))
    if given == Wording():
        raise Refusal("nothing to change; give an intent, a scope, details, after, parent or proves")
    session = call.session
    with call.space.db as db:
        task = planning.edit(db, id, given)
        stints.note_edit(db, task, session)
    return _one(call, task)


@capability("read", TOOL)
def task_list(call: Call, ready: bool = False, all: bool = False) -> Tasks:
    """The open tasks, and what each waits for."""
    plan = Plan(call.space)
    found = listed(plan, only_ready=ready, everything=all)
    cycle = [] if ready else cycle_among([task for task in found if not task.is_closed])
    return {"tasks": [task_json(plan, task) for task in found], "warnings": task_cautions.about_cycle(cycle)}


@capability("read", TOOL)
def task_show(call: Call, id: int) -> TaskBrief:
    """One task, with its handover, questions and rules."""
    return task_brief(Plan(call.space), tasks.by_id(call.space.db, id), [])


@capability("state", TOOL)
def task_next(call: Call) -> NextTask:
    """Take this branch's paused task, else the first ready one."""
    call.refuse_subagent("task_next")
    status, space = Status(call.checkout.root), call.space
    space.db.require_writable()
    plan = Plan(space)
    chooser, taken = Chooser(plan, call.session), None
    if before := chooser.choose():
        snapshot = baselines.snapshot_of(space.root, status.within(10))
        with space.db:  # The choice is made again under the lock, with what git has said meanwhile.
            plan = Plan(space, plan.landings)
            chooser = Chooser(plan, call.session_as_stored())
            if before := chooser.choose():
                taken = take(plan, call.attendant(), before, snapshot)
    status.within(10)
    plan.landings.record_found()
    if not taken:
        reason = why_none(plan, chooser)
        return {"task": None, "reason": reason, "warnings": [], "handovers": [], "questions": [], "rules": []}
    plan = Plan(space, plan.landings)
    return {**task_brief(plan, taken, list(task_cautions.cautions(plan, taken, before))), "reason": None}


@capability("state", TOOL)
def task_release(call: Call, id: int) -> OneTask:
    """Pause a task, for another session to take."""
    call.refuse_subagent_on(id, "task_release")
    session = call.author()
    task = finishing.task_to_finish(call.space, session, id)
    if not task.begun_at:
        raise Refusal(f"nobody has begun task {id}; `majordomus task drop {id}` gives it up")
    return _one(call, finishing.close(call.space, session, task, task._replace(outcome="released")))


@capability("state", TOOL)
def task_drop(call: Call, id: int) -> OneTask:
    """Give a task up."""
    call.refuse_subagent_on(id, "task_drop")
    session = call.author()
    task = finishing.task_to_finish(call.space, session, id)
    dropped = finishing.close(call.space, session, task, task._replace(outcome="abandoned"))
    return {**_one(call, dropped), "warnings": task_cautions.about_stranded(tasks.following(call.space.db, dropped))}


@capability("state", TYPED)
def task_landed(call: Call, id: int) -> OneTask:
    """Take a person's word that a completed task has reached the trunk, where git cannot show it."""
    if not call.is_by_a_person:
        raise Refusal("only a person can say that work has landed; tell your user")
    if (task := tasks.by_id(call.space.db, id)).outcome != "completed":
        raise Refusal(f"task {id} is not completed; `majordomus finish --task {id} --outcome completed` does that")
    return _one(call, note_landed(call.space.db, task))


def _one(call: Call, task: Task) -> OneTask:
    return {"task": task_json(Plan(call.space), task), "warnings": []}


def _scope(call: Call, typed: Sequence[str] | None) -> list[str] | None:
    return None if typed is None else normalise_scope(call.checkout, call.folder, typed)


def _guarantees(call: Call, names: Sequence[str] | None) -> Sequence[str] | None:
    if not names:
        return names
    from majordomus.runs.evidence import promises_named  # The layer's parsers, which few tasks need.

    return [promise.id for promise in promises_named(call.checkout.root, names)]
