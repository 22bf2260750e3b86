"""Who holds a path, and what the edit hook says of it."""

from majordomus.layer.paths import LAYER
from majordomus.overlap.edit_guard import Concern, Verdict
from majordomus.overlap.holders import Hold, Holder
from majordomus.text import ago, listing, path_text, quoted
from majordomus.views.json_types import Overlap, Side
from majordomus.workspace import Workspace, age

_MOST_NOTES = 12
_VERBS = {"scope": "claims", "edit": "has edited"}
_REGENERATE = f"make the change under {LAYER}/repo/ and run `majordomus generate`"
_ADVICE = {
    "hold": "This edit was held back once, since it would overwrite uncommitted work. "
    "Read the file again; if the change is still right, repeat it and it will pass.",
    "block": "This repository blocks edits inside an older scope. Work elsewhere, or ask the user.",
}


def whereabouts(space: Workspace, holder: Holder) -> str:
    branch = path_text(holder.branch)
    if holder.task and holder.machine:
        return f"{branch}, machine {holder.machine}, {ago(age(holder.task.attended_at))}"
    place = "this checkout" if holder.worktree == space.root else path_text(holder.worktree)
    return f"{branch}, {place}, unattended" if holder.task and not holder.session else f"{branch}, {place}"


def side_of(space: Workspace, hold: Hold) -> Side:
    holder = hold.holder
    intent = holder.task.intent if holder.task else None
    return {
        "peer": holder.name,
        "path": hold.path,
        "by": hold.by,
        "intent": intent,
        "where": whereabouts(space, holder),
    }


def overlaps_of(space: Workspace, pairs: list[tuple[Hold, Hold]]) -> list[Overlap]:
    return [{"one": side_of(space, one), "other": side_of(space, other)} for one, other in pairs]


def side_text(side: Side) -> str:
    why = f" for {quoted(side['intent'])}" if side["intent"] else ""
    return f"{side['peer']} ({side['where']}) {_VERBS[side['by']]} {path_text(side['path'])}{why}"


def overlap_text(found: Overlap) -> str:
    sides = (found["one"], found["other"])
    return ", and ".join(f"{side['peer']} {_VERBS[side['by']]} {path_text(side['path'])}" for side in sides)


def edit_note(space: Workspace, verdict: Verdict) -> str:
    """'' where there is nothing to say."""
    shown = sorted(verdict.concerns, key=lambda concern: concern.weight == "note")[:_MOST_NOTES]
    lines = [_concern_text(space, concern, verdict.scope) for concern in shown]
    if more := len(verdict.concerns) - len(shown):
        lines.append(f"{more} more; see `majordomus check --overlap`.")
    if verdict.denies:
        lines.append(_ADVICE[verdict.weight])
    return "majordomus: " + "\n".join(lines) if lines else ""


def _concern_text(space: Workspace, concern: Concern, scope: list[str]) -> str:
    path = path_text(concern.path)
    if concern.hold:
        return f"Overlap on {path}: {side_text(side_of(space, concern.hold))}."
    if concern.kind == "scope":
        remedy = "announce a wider one, or leave this change to another task"
        return f"{path} is outside your scope ({listing(scope)}); {remedy}."
    if concern.kind == "generated block":
        return f"That part of {path} is generated; {_REGENERATE}, or write outside the markers."
    return f"{path} is generated; {_REGENERATE}."
