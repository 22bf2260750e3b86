"""A merge conflict within what we generate needs no resolving: the layer says what belongs there."""

import re

from majordomus.errors import Refusal
from majordomus.layer.markers import BEGIN, marker_in

_HUNK = r"(?ms)^<{7,}(?: [^\n]*)?\r?\n(.*?)(?:^>{7,}(?: [^\n]*)?\r?(?:\n|\Z)|(\Z))"
_DIVIDER = r"(?m)^(?:={7,}|\|{7,}(?: [^\n]*)?)\r?\n"


def has_conflict(text: str) -> bool:
    return "<<<<<<<" in text and any(hunk[2] is None for hunk in re.finditer(_HUNK, text))


def settle_block(text: str, name: str) -> str:
    """The text with one side of each conflict in our block. Conflicts in the user's own lines stay."""
    if "<<<<<<<" not in text:
        return text
    parts, position, is_inside = [], 0, False
    for hunk in re.finditer(_HUNK, text):
        if hunk[2] is not None:
            break
        before = text[position : hunk.start()]
        is_inside = _outside_block(before, is_inside)[1]
        sides = re.split(_DIVIDER, hunk[1])  # With diff3, the common ancestor is between them.
        ours, theirs = sides[0], sides[-1]
        is_ours = is_inside or any(marker_in(line) for line in hunk[1].split("\n"))
        if is_ours and _outside_block(ours, is_inside) != _outside_block(theirs, is_inside):
            line = text.count("\n", 0, hunk.start()) + 1
            raise Refusal(f"{name}:{line}: a merge conflict in your own lines too; resolve it, with either block")
        is_inside = _outside_block(ours, is_inside)[1]
        parts += [before, ours if is_ours else hunk[0]]
        position = hunk.end()
    return "".join([*parts, text[position:]])


def _outside_block(text: str, is_inside: bool) -> tuple[list[str], bool]:
    """The lines that are the user's, and whether the text ends inside our block."""
    lines = []
    for line in text.split("\n"):
        if marker := marker_in(line):
            is_inside = marker == BEGIN
        elif not is_inside and line.strip():
            lines.append(line)
    return lines, is_inside
