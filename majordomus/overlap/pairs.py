"""Pairs of parties that hold the same path."""

from __future__ import annotations

import os
import time

from majordomus.globs import anchor, covers, is_literal, overlap
from majordomus.text import path_text, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from majordomus.overlap.holders import Holding
    from majordomus.views.json_types import Overlap, Side
    from majordomus.workspace import Workspace

MOST_OVERLAPS = 500
_VERBS = {"scope": "claims", "edit": "has edited"}


def find_overlaps(
    space: Workspace, holdings: list[Holding], party: str | None = None, seconds: float = 60
) -> list[Overlap]:
    """All of them, or those of one party, whose side then comes first. Raises TimeoutError after `seconds`."""
    if space.settings.on_overlap == "off" and party is None:
        return []
    deadline = time.monotonic() + seconds
    pairs = []
    for one, other in _candidates(holdings, party):
        if time.monotonic() > deadline:
            raise TimeoutError
        if _collide(space, one, other):
            pairs.append((other, one) if other.party.key == party else (one, other))
            if len(pairs) == MOST_OVERLAPS:
                break
    if edits := list({side: None for pair in pairs for side in pair if side.by == "edit"}):
        from majordomus.overlap.open_edits import standing_edits

        standing = standing_edits(space, edits)
        pairs = [pair for pair in pairs if all(side.by != "edit" or side in standing for side in pair)]
    # Where both have edited a file, that one of them also claims it is no news.
    edited_by_both = {_subject(*pair) for pair in pairs if pair[0].by == pair[1].by == "edit"}
    pairs = [pair for pair in pairs if pair[0].by == pair[1].by or _subject(*pair) not in edited_by_both]
    return [{"one": one.side(), "other": other.side()} for one, other in pairs]


def side_text(side: Side) -> str:
    why = f" for {quoted(side['intent'])}" if side["intent"] else ""
    return f"{side['peer']} ({side['where']}) {_VERBS[side['by']]} {path_text(side['path'])}{why}"


def overlap_text(found: Overlap) -> str:
    sides = (found["one"], found["other"])
    return ", and ".join(f"{side['peer']} {_VERBS[side['by']]} {path_text(side['path'])}" for side in sides)


def _subject(one: Holding, other: Holding) -> frozenset[str]:
    return frozenset((one.party.key, other.party.key, one.path if one.by == "edit" else other.path))


def _candidates(holdings: list[Holding], party: str | None) -> Iterator[tuple[Holding, Holding]]:
    """Two patterns can meet only where one's anchor is at or above the other's."""
    by_anchor: dict[str, list[Holding]] = {}
    for holding in holdings:
        by_anchor.setdefault(anchor(holding.path) if holding.by == "scope" else holding.path, []).append(holding)
    for place, here in by_anchor.items():
        above: list[Holding] = []
        while place:
            place = place.rpartition("/")[0]
            above += by_anchor.get(place, ())
        for index, one in enumerate(here):
            for other in (*above, *here[:index]):
                if one.party.key != other.party.key and party in (None, one.party.key, other.party.key):
                    yield other, one


def _collide(space: Workspace, one: Holding, other: Holding) -> bool:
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
