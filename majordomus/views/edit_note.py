"""What the edit hook says."""

from majordomus.layer.paths import LAYER
from majordomus.overlap.edit_guard import Concern, Verdict
from majordomus.text import listing, path_text
from majordomus.views.overlap_text import side_of, side_text
from majordomus.workspace import Workspace

_MOST_NOTES = 12
_REGENERATE = f"make the change under {LAYER}/repo/ and run `majordomus generate`"
_ADVICE = {
    "hold": "This edit was held back once, since it would overwrite uncommitted work. "
    "Read the file again; if the change is still right, repeat it and it will pass.",
    "block": "This repository blocks edits inside an older scope. Work elsewhere, or ask the user.",
}


def edit_note(space: Workspace, verdict: Verdict) -> str:
    """'' where there is nothing to say."""
    shown = sorted(verdict.concerns, key=lambda concern: concern.weight == "note")[:_MOST_NOTES]
    lines = [_concern_text(space, concern, verdict) for concern in shown]
    if more := len(verdict.concerns) - len(shown):
        lines.append(f"{more} more; see `majordomus check --overlap`.")
    if verdict.denies:
        lines.append(_ADVICE[verdict.weight])
    return "majordomus: " + "\n".join(lines) if lines else ""


def _concern_text(space: Workspace, concern: Concern, verdict: Verdict) -> str:
    path = path_text(concern.path)
    if concern.hold:
        return f"Overlap on {path}: {side_text(side_of(space, concern.hold))}."
    if concern.kind == "scope":
        own_remedy = "announce a wider one, or leave this change to another task"
        remedy = "tell your parent if you change it" if verdict.subagent else own_remedy
        return f"{path} is outside your scope ({listing(verdict.scope)}); {remedy}."
    if concern.kind == "generated block":
        return f"That part of {path} is generated; {_REGENERATE}, or write outside the markers."
    return f"{path} is generated; {_REGENERATE}."
