"""Opening and closing tasks."""

from collections.abc import Sequence
from typing import Annotated, Literal

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.overlap.holders import Holders, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.state import events
from majordomus.tasks import announcing, finishing
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.scope import normalise_scope
from majordomus.views.board import task_json
from majordomus.views.findings import failed, passed, summarise
from majordomus.views.json_types import Announcement, Finished
from majordomus.views.overlap_text import overlaps_of


@capability("state", TOOL)
def announce(
    call: Call,
    intent: Annotated[str, "What you are doing, in one line"] = "",
    scope: Annotated[Sequence[str], "Files, folders and globs; replaces the earlier scope"] = (),
    task: Annotated[int, "An unattended task to take over"] = 0,
) -> Announcement:
    """Open or update your task before you edit, and learn who holds the same paths."""
    space = call.space
    patterns = normalise_scope(call.checkout, call.folder, scope)
    snapshot = announcing.starting_point(space, call.session)
    with space.db:  # A refusal takes back the session that it would have opened.
        session = call.attendant()
        announced = announcing.announce(space, session, intent, patterns, task, snapshot)
    holders = Holders(space)
    pairs = find_overlaps(space, holders.everything(), holder_of(space, session, announced).key)
    if pairs:
        events.emit(space.db, "overlap.found", peer=session.name, paths=[mine.path for mine, _ in pairs[:50]])
    return {"task": task_json(space, holders.attendances, announced), "overlaps": overlaps_of(space, pairs)}


@capability("state", TOOL)
def finish(
    call: Call,
    outcome: Literal["partial", "blocked", "abandoned"],
    task: Annotated[int, "By default your own"] = 0,
) -> Finished:
    """Close your task unfinished, after a handover. For completed work, run `majordomus finish --outcome
    completed` in a shell, which runs the checks."""
    space = call.space
    chosen = finishing.task_to_finish(space, call.session, task)
    space.db.require_writable()
    if written := [one for one in finishing.handovers_of(space, call.session, chosen) if not one.derived]:
        finding = passed("handover", f"handover {written[0].id} says where it stands")
        chosen = finishing.close(space, call.session, chosen, outcome)
    else:
        finding = failed("handover", "this task has no handover; write one with `majordomus handover`")
    return {**summarise([finding]), "task": task_json(space, Attendances(space), chosen)}
