"""Pairs of holders that hold the same path."""

import itertools
import os
import time
from collections.abc import Iterator

from majordomus.globs import covers, is_literal, overlap
from majordomus.overlap.holders import Hold, is_apart
from majordomus.overlap.index import Outline, PatternIndex, outline_of_file, outline_of_pattern
from majordomus.overlap.open_edits import open_edits
from majordomus.workspace import Workspace

MOST_OVERLAPS = 500


def find_overlaps(
    space: Workspace, holds: list[Hold], holder: str | None = None, seconds: float = 60
) -> list[tuple[Hold, Hold]]:
    """All of them, or those of one holder, whose side then comes first. Raises TimeoutError after `seconds`.

    Files that both have edited come first, so that no number of claims can crowd them out.
    """
    if space.settings.on_overlap == "off" and holder is None:
        return []
    deadline = time.monotonic() + seconds
    pairs = [pair for pair in _edited_by_both(holds, holder) if _collide(space, *pair)]
    pairs = _still_open(space, pairs[:MOST_OVERLAPS])
    collisions, claimed = {_subject(*pair) for pair in pairs}, list[tuple[Hold, Hold]]()
    for one, other in _candidates(space, holds, holder):
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(pairs) + len(claimed) == MOST_OVERLAPS:
            break
        # Where both have edited a file, that one of them also claims it is no news.
        is_news = one.by == other.by == "scope" or (one.by != other.by and _subject(one, other) not in collisions)
        if is_news and _collide(space, one, other):
            claimed.append((one, other))
    return pairs + sorted(_still_open(space, claimed), key=lambda pair: pair[0].by == pair[1].by)


def _still_open(space: Workspace, pairs: list[tuple[Hold, Hold]]) -> list[tuple[Hold, Hold]]:
    edits = list({side: None for pair in pairs for side in pair if side.by == "edit"})
    still_open = open_edits(space, edits) if edits else {}
    return [pair for pair in pairs if all(side.by != "edit" or side in still_open for side in pair)]


def _subject(one: Hold, other: Hold) -> frozenset[str]:
    return frozenset((one.holder.key, other.holder.key, one.path if one.by == "edit" else other.path))


def _candidates(space: Workspace, holds: list[Hold], holder: str | None) -> Iterator[tuple[Hold, Hold]]:
    """Each pair of two holders' paths that the index cannot rule out, once. The holder's side comes first."""
    keys = {hold.holder.key for hold in holds}
    if len(keys) < 2 or (holder is not None and holder not in keys):
        return
    outlined = list(zip(holds, _outlines(space, holds), strict=True))
    indexed = [(hold, outline) for hold, outline in outlined if holder in (None, hold.holder.key)]
    index = PatternIndex([outline for _, outline in indexed])
    held_by = dict.fromkeys(keys, 0)
    for position, (hold, outline) in enumerate(outlined):
        key = hold.holder.key
        if holder is None:
            among = (1 << position) - 1 - held_by[key]  # The other holders' paths that came before.
            held_by[key] |= 1 << position
        else:
            among = 0 if key == holder else (1 << len(indexed)) - 1
        for number in index.could_overlap(outline, among):
            yield indexed[number][0], hold


def _edited_by_both(holds: list[Hold], holder: str | None) -> Iterator[tuple[Hold, Hold]]:
    """Edits of one file by two holders, or by two agents of one session in different checkouts."""
    by_file: dict[str, list[Hold]] = {}
    for hold in sorted((hold for hold in holds if hold.by == "edit"), key=lambda hold: hold.holder.key != holder):
        by_file.setdefault(hold.path, []).append(hold)
    for edits in by_file.values():
        for one, other in itertools.combinations(edits, 2):
            are_two = one.holder.key != other.holder.key or is_apart(one, other.holder.subagent, other.worktree)
            if are_two and holder in (None, one.holder.key):
                yield one, other


def _outlines(space: Workspace, holds: list[Hold]) -> list[Outline]:
    files = _claimed_files(space, holds)
    return [
        outline_of_file(hold.path) if hold.by == "edit" or hold.path in files else outline_of_pattern(hold.path)
        for hold in holds
    ]


def _claimed_files(space: Workspace, holds: list[Hold]) -> set[str]:
    """The claims that name a file. If taken for folders, they would be compared with every pattern that has `**`."""
    if not any("**" in hold.path for hold in holds):
        return set()
    folders = set()  # A file here may be a folder on another branch.
    for hold in holds:
        folder = hold.path
        while (folder := folder.rpartition("/")[0]) and folder not in folders:
            folders.add(folder)
    named = {hold.path for hold in holds if hold.by == "scope" and is_literal(hold.path)}
    return {path for path in named - folders if os.path.isfile(f"{space.root}/{path}")}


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
