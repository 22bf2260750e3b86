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
    """All of them, or those of one holder, whose side then comes first. Raises TimeoutError after `seconds`."""
    if space.settings.on_overlap == "off" and holder is None:
        return []
    deadline = time.monotonic() + seconds
    pairs = []
    for one, other in itertools.chain(_candidates(space, holds, holder), _within_sessions(holds, holder)):
        if time.monotonic() > deadline:
            raise TimeoutError
        if _collide(space, one, other):
            pairs.append((one, other))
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


def _within_sessions(holds: list[Hold], holder: str | None) -> Iterator[tuple[Hold, Hold]]:
    """A subagent's edit of a file, and another's or their session's in another checkout."""
    by_file: dict[tuple[str, str], list[Hold]] = {}
    for hold in holds:
        if hold.by == "edit" and holder in (None, hold.holder.key):
            by_file.setdefault((hold.holder.key, hold.path), []).append(hold)
    for edits in by_file.values():
        for one, other in itertools.combinations(edits, 2):
            if is_apart(one, other.holder.subagent, other.worktree):
                yield one, other


def _outlines(space: Workspace, holds: list[Hold]) -> list[Outline]:
    files = _claimed_files(space, holds)
    return [
        outline_of_file(hold.path) if hold.by == "edit" or hold.path in files else outline_of_pattern(hold.path)
        for hold in holds
    ]


def _claimed_files(space: Workspace, holds: list[Hold]) -> set[str]:
    """Taken for folders, these would be compared with every pattern that has `**`."""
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
