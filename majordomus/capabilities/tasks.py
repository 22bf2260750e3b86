"""Announcing a task, and ending one unfinished."""

from collections.abc import Sequence
from typing import Annotated, Literal

from majordomus.capabilities.board import overlap
from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.git.changes import Status
from majordomus.notes import handovers
from majordomus.overlap.holders import Holders, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.sessions import baselines
from majordomus.state import events
from majordomus.tasks import announcing, finishing
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import own_task
from majordomus.tasks.scope import normalise_scope
from majordomus.views.findings import failed, passed, summarise
from majordomus.views.json_types import Announcement, Finished
from majordomus.views.overlap_text import overlaps_of
from majordomus.views.subagent_text import not_announced
from majordomus.views.task_brief import task_brief
from majordomus.views.task_cautions import announcement_cautions
from majordomus.views.task_json import task_json


@capability("state", TOOL)
def announce(
    call: Call,
    intent: str = "",
    scope: Annotated[Sequence[str], "Files, folders and globs; replaces the earlier scope"] = (),
    task: Annotated[int, "One to take instead"] = 0,
    handover: Annotated[int, "One that you take up"] = 0,
) -> Announcement:
    """Open or update your task before you edit, and learn who holds the same paths."""
    if call.is_by_a_subagent("announce"):
        return _for_a_subagent(call, scope)
    call.keep_task("announce")
    space = call.space
    request = announcing.Request(intent, normalise_scope(call.checkout, call.folder, scope), task, handover)
    snapshot = announcing.starting_point(space, call.session, request)
    landings = announcing.look_ahead(space, call.session, request)
    with space.db:  # A refusal takes back the session that it would have opened.
        session = call.attendant()
        announced = announcing.announce(Plan(space, landings), session, request, snapshot)
    pairs = find_overlaps(space, Holders(space).everything(), holder_of(space, session, announced.task).key)
    if pairs:
        events.emit(space.db, "overlap.found", peer=session.name, paths=[mine.path for mine, _ in pairs[:50]])
    plan = Plan(space, landings)
    warnings = list(announcement_cautions(plan, announced, intent))
    brief = task_brief(plan, announced.task, warnings, is_news=not announced.was_own)
    return {**brief, "overlaps": overlaps_of(space, pairs)}


@capability("state", TOOL)
def finish(
    call: Call,
    outcome: Literal["partial", "blocked", "abandoned"],
    task: Annotated[int, "By default your own"] = 0,
) -> Finished:
    """Stop your task unfinished, after a handover. To complete it, run `majordomus finish --outcome completed` in a
    shell."""
    call.refuse_subagent("finish")
    space, session = call.space, call.author()
    chosen = finishing.task_to_finish(space, session, task)
    space.db.require_writable()
    if outcome == "abandoned" and not (session and session.task_id == chosen.id):
        handover, finding = None, passed("handover", "none is needed to give up a task that you do not hold")
    elif not chosen.begun_at:
        handover, finding = None, failed("task", f"nobody has begun it; take it with `announce --task {chosen.id}`")
    elif handover := finishing.closing_handover(space, session, chosen):
        finding = passed("handover", f"handover {handover.id} says where it stands")
    else:
        finding = failed("handover", "this task has no handover; write one with `majordomus handover`")
    if finding["status"] == "passed":
        ended = finishing.blocked(Plan(space), chosen) if outcome == "blocked" else chosen._replace(outcome=outcome)
        snapshot = baselines.snapshot_of(space.root, Status(space.root).within(10))
        with space.db as db:
            chosen = finishing.close(space, session, chosen, ended, snapshot)
            if handover:
                handovers.give_to(db, handover, chosen.id)
    return {**summarise([finding]), "task": task_json(Plan(space), chosen)}


def _for_a_subagent(call: Call, scope: Sequence[str]) -> Announcement:
    """A subagent announces because its instructions say so. It is told of overlaps, and claims nothing."""
    task = own_task(call.space.db, call.session)
    return {
        "task": task_json(Plan(call.space), task) if task else None,
        "warnings": [not_announced(task)],
        "overlaps": overlap(call, scope)["overlaps"],
        "handovers": [],
        "questions": [],
        "rules": [],
    }
