"""What a bare launch should start on, and whether to ask first."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from majordomus.git.label import label
from majordomus.notes.handovers import Handover, of_takeovers
from majordomus.owed.next_task import Chooser
from majordomus.owed.notes import handovers_of, has_loose_ends
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.tasks.reserving import reservation
from majordomus.workspace import Workspace, age

OLD_SECONDS, OLD_COMMITS = 14 * 86400, 50
LOOKED_AT = 100  # A hook must not read a long plan to its end.
Doubt = Literal["old", "diverged", "derived", "blocked", "fetched"]


class Proposal(NamedTuple):
    """A task, or else a handover that has none."""

    task: Task | None
    handover: Handover | None
    doubts: list[Doubt]


def propose(plan: Plan, chooser: Chooser, loose: list[Handover], dirty: Collection[str] | None) -> Proposal | None:
    """What `task next` would take. A handover with no task comes before a new task, unless it is in doubt."""
    space = plan.space
    if taken_over := _taken_over(plan, chooser, loose):
        return taken_over
    if paused := chooser.paused_here():
        return _about_task(space, paused, [])
    if reserved := chooser.made_for():
        return _about_task(space, reserved, []) if reserved.begun_at else _about_new_task(reserved)
    owed = (one for one in loose if not one.is_plain_derived or has_loose_ends(space, one, dirty or ()))
    left = Proposal(None, handover, _doubts(space, handover)) if (handover := next(owed, None)) else None
    if left and not left.doubts:
        return left
    if ready := chooser.ready(LOOKED_AT):
        return _about_new_task(ready)
    blocked = (task for task in chooser.begun_here if plan.state(task) == "blocked" and not reservation(task))
    return left or next((_about_task(space, task, ["blocked"]) for task in blocked), None)


def _taken_over(plan: Plan, chooser: Chooser, loose: list[Handover]) -> Proposal | None:
    """What a person has just asked to be carried on comes before all else, until a session takes it."""
    space = plan.space
    waiting: list[tuple[Handover, Task | None]] = [(one, None) for one in loose if one.private]
    begun: dict[int | None, Task] = {task.id: task for task in chooser.begun_here}
    for handover in of_takeovers(space.db, [task.id for task in chooser.begun_here]):
        task = begun[handover.task_id]
        if handover.created_at >= task.attended_at and plan.state(task) == "paused":
            waiting.append((handover, task))
    if not waiting:
        return None
    newest, its_task = max(waiting, key=lambda pair: pair[0].created_at)
    doubts = _doubts(space, newest)
    return None if doubts else Proposal(its_task, newest, doubts)


def _about_new_task(task: Task) -> Proposal:
    return Proposal(task, None, ["fetched"] if task.origin else [])


def _about_task(space: Workspace, task: Task, doubts: list[Doubt]) -> Proposal:
    found = handovers_of(space.db, task)
    newest = max(found, key=lambda one: one.created_at, default=None)
    if task.setback and newest and newest.created_at < task.attended_at:
        found, newest = [], None  # They are from before it was done. What is owed now is the setback.
    doubts = [*doubts, *(_doubts(space, newest) if newest else _drift(space, task.head, task.attended_at))]
    if task.machine:
        doubts.append("fetched")
    return Proposal(task, found[0] if found else None, list(dict.fromkeys(doubts)))


def _doubts(space: Workspace, handover: Handover) -> list[Doubt]:
    doubts = _drift(space, handover.head, handover.created_at)
    if handover.is_plain_derived:
        doubts.append("derived")
    if handover.origin:
        doubts.append("fetched")
    return doubts


def _drift(space: Workspace, head: str, when: float) -> list[Doubt]:
    name, commits = label(space.checkout, space.checkout.branch, head)
    doubts: list[Doubt] = ["diverged"] if name == "diverged" else []
    return ["old", *doubts] if age(when) > OLD_SECONDS or (commits or 0) >= OLD_COMMITS else doubts
