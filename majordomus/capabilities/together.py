"""Working beside other sessions."""

from collections.abc import Sequence
from typing import Annotated, Literal

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import capability
from majordomus.checks import finishing
from majordomus.overlap.holders import Holding, Parties, Party, own_task
from majordomus.overlap.pairs import find_overlaps
from majordomus.tasks import records as tasks
from majordomus.tasks.scope import normalise_scope
from majordomus.views.board import board
from majordomus.views.json_types import Announcement, Board, Finished, Overlaps, Worktrees


@capability("read", tool=True)
def peers(call: Call) -> Board:
    """Every session in this repository: where it works, on what, and what overlaps."""
    return board(call.space, call.session)


@capability("state", tool=True)
def announce(
    call: Call,
    intent: Annotated[str, "What you are doing, in one line"] = "",
    scope: Annotated[Sequence[str], "Files, folders and globs; replaces the earlier scope"] = (),
    task: Annotated[int, "An unattended task to take over"] = 0,
) -> Announcement:
    """Open or update your task before you edit, and learn who holds the same paths."""
    space = call.space
    patterns = normalise_scope(call.checkout, call.folder, scope)
    snapshot = tasks.starting_point(space, call.session)
    with space.db:  # A refusal takes back the session that it would have opened.
        session = call.attendant()
        row = tasks.announce(space, session, intent, patterns, task, snapshot)
    parties = Parties(space)
    overlaps = find_overlaps(space, [*parties.claims(), *parties.edits()], Party(space, session, row).key)
    if overlaps:
        space.db.emit(
            "overlap.found", peer=overlaps[0]["one"]["peer"], paths=[one["one"]["path"] for one in overlaps[:50]]
        )
    return {"task": tasks.task_of(space, row, parties), "overlaps": overlaps}


@capability("read", tool=True)
def overlap(call: Call, scope: Annotated[Sequence[str], "Paths to ask about; by default your own"] = ()) -> Overlaps:
    """Who else claims or has edited these paths. It claims nothing."""
    space, parties = call.space, Parties(call.space)
    me = Party(space, call.session, own_task(space, call.session))
    holdings = [*parties.claims(), *parties.edits()]
    if scope:
        asked = [Holding(me, path, "scope", space.now) for path in normalise_scope(call.checkout, call.folder, scope)]
        holdings = asked + [holding for holding in holdings if holding.party.key != me.key]
    return {"overlaps": find_overlaps(space, holdings, me.key)}


@capability("state", tool=True)
def finish(
    call: Call,
    outcome: Literal["partial", "blocked", "abandoned"],
    task: Annotated[int, "By default your own"] = 0,
) -> Finished:
    """Close your task unfinished, after a handover. For completed work, run `majordomus finish --outcome
    completed` in a shell, which runs the checks."""
    return finishing.finish(call.space, call.session, outcome, task)


@capability("read")
def worktrees(call: Call) -> Worktrees:
    """Each checkout with its branch, its distance from the trunk, its changed files and its peers."""
    from majordomus.worktrees.managing import overview

    return overview(call.space)
