"""Who holds a path."""

from typing import TYPE_CHECKING

from majordomus.overlap.holders import Hold, Holder
from majordomus.text import ago, path_text, quoted, tilde
from majordomus.workspace import Workspace, age

if TYPE_CHECKING:
    from majordomus.views.overlap_types import Overlap, Side

_VERBS = {"scope": "claims", "edit": "has edited"}


def whereabouts(space: Workspace, holder: Holder) -> str:
    branch = path_text(holder.branch)
    if holder.task and holder.machine:
        return f"{branch}, machine {holder.machine}, {ago(age(holder.task.attended_at))}"
    place = "this checkout" if holder.worktree == space.root else path_text(tilde(holder.worktree))
    if holder.session and holder.session.ended_at:
        return f"{branch}, {place}, gone and left it uncommitted"
    return f"{branch}, {place}, unattended" if holder.task and not holder.session else f"{branch}, {place}"


def side_of(space: Workspace, hold: Hold) -> "Side":
    holder = hold.holder
    intent = holder.task.intent if holder.task else None
    return {
        "peer": holder.name,
        "path": hold.path,
        "by": hold.by,
        "intent": intent,
        "where": whereabouts(space, holder),
        "seconds_ago": age(hold.since),
    }


def overlaps_of(space: Workspace, pairs: list[tuple[Hold, Hold]]) -> "list[Overlap]":
    return [{"one": side_of(space, one), "other": side_of(space, other)} for one, other in pairs]


def side_text(side: "Side") -> str:
    why = f" for {quoted(side['intent'])}" if side["intent"] else ""
    return f"{side['peer']} ({side['where']}) {_VERBS[side['by']]} {path_text(side['path'])}{why}"


def overlap_text(found: "Overlap") -> str:
    sides = (found["one"], found["other"])
    return ", and ".join(f"{side['peer']} {_VERBS[side['by']]} {path_text(side['path'])}" for side in sides)
