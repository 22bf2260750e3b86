"""Pairs of holders that hold the same path."""

import os
import time
from collections.abc import Iterator

from majordomus.globs import anchor, covers, is_literal, overlap
from majordomus.overlap.holders import Hold
from majordomus.overlap.open_edits import open_edits
from majordomus.workspace import Workspace

MOST_OVERLAPS = 500


def find_overlaps(
    space: Workspace, holds: list[Hold], holder: str | None = None, seconds: float = 60
) -> list[tuple[Hold, Hold]]:
    """All of them, or those of one holder, whose side then comes first. Raises TimeoutError after `seconds`."""
    if space.settings.on_overlap == "off" and holder is None:
        return []
    deadline = time.monotonic() + seconds
    pairs = []
    for one, other in _candidates(holds, holder):
        if time.monotonic() > deadline:
            raise TimeoutError
        if _collide(space, one, other):
            pairs.append((other, one) if other.holder.key == holder else (one, other))
            if len(pairs) == MOST_OVERLAPS:
                break
    if edits := list({side: None for pair in pairs for side in pair if side.by == "edit"}):
        still_open = open_edits(space, edits)
        pairs = [pair for pair in pairs if all(side.by != "edit" or side in still_open for side in pair)]
    # Where both have edited a file, that one of them also claims it is no news.
    edited_by_both = {_subject(*pair) for pair in pairs if pair[0].by == pair[1].by == "edit"}
    return [pair for pair in pairs if pair[0].by == pair[1].by or _subject(*pair) not in edited_by_both]


def _subject(one: Hold, other: Hold) -> frozenset[str]:
    return frozenset((one.holder.key, other.holder.key, one.path if one.by == "edit" else other.path))


def _candidates(holds: list[Hold], holder: str | None) -> Iterator[tuple[Hold, Hold]]:
    """Two patterns can meet only where one's anchor is at or above the other's."""
    by_anchor: dict[str, list[Hold]] = {}
    for hold in holds:
        by_anchor.setdefault(anchor(hold.path) if hold.by == "scope" else hold.path, []).append(hold)
    for place, here in by_anchor.items():
        above: list[Hold] = []
        while place:
            place = place.rpartition("/")[0]
            above += by_anchor.get(place, ())
        for index, one in enumerate(here):
            for other in (*above, *here[:index]):
                if one.holder.key != other.holder.key and holder in (None, one.holder.key, other.holder.key):
                    yield other, one


def _collide(space: Workspace, one: Hold, other: Hold) -> bool:
    for file, rest in ((one, other), (other, one)):
        if file.by != "scope":
            met = covers(rest.path, file.path) if rest.by == "scope" else rest.path == file.path
            return met and not space.ignores(file.path)
    if not overlap(one.path, other.path):
        return False
    for file, rest in ((one, other), (other, one)):
        # Nothing lies below a file, so `**/*.py` does not reach into `notes.md`.
        if is_literal(file.path) and os.path.isfile(f"{space.root}/{file.path}"):
            return is_literal(rest.path) or covers(rest.path, file.path)
    return True
