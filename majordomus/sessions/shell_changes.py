"""One look at a checkout, to find the files that agents' commands have changed since the last."""

import functools
import os
import time
from typing import NamedTuple

from majordomus.files import signature
from majordomus.git.changes import Status
from majordomus.git.checkout import Checkout
from majordomus.git.recent_work import Committed, already_stored, committed_since
from majordomus.sessions import baselines
from majordomus.sessions.change_times import ChangeTimes, Span
from majordomus.sessions.edits import EditedFile
from majordomus.sessions.suspects import Blame, Suspects
from majordomus.state import facts
from majordomus.state.database import Database
from majordomus.text import legible

_MOST_FILES = 5000  # To remember, and to add to the edits at one time.


class Look(NamedTuple):
    taken_at: float
    settled: dict[str, str]  # Uncommitted files that need no further look, each with its signature.


def find_changes(db: Database, checkout: Checkout, since: float) -> tuple[list[EditedFile], Look]:
    """It writes nothing, and refuses if git does not answer. No command that awaits a look began before `since`."""
    root, began = checkout.root, time.time()
    last = Look(*(facts.recall(db, _fact(root)) or (0, {})))
    dirty = set(Status(root).paths())
    committed = committed_since(checkout, since)
    # A folder is a submodule or a nested worktree.
    signatures = {path: signature(f"{root}/{path}") for path in dirty | set(committed) if not _is_folder(root, path)}
    fresh = sorted(path for path, now in signatures.items() if last.settled.get(path) != now)
    # Read after the files, so that every command which could have changed them is known.
    suspects, times = Suspects(db, root, [legible(path) for path in fresh]), ChangeTimes(root)
    at_start = functools.cache(lambda session_id: _dirty_at_start(db, session_id, root))

    blamed, unsettled = {}, set()
    for path in fresh:
        blame, when = _blame(suspects, times, path, last.taken_at)
        if blame and at_start(blame.call.session_id).get(legible(path)) != signatures[path]:
            blamed[path] = blame
        elif suspects.may_know_more_later(when):
            unsettled.add(path)
    changes = _as_edits(checkout, blamed, dirty, committed)
    # Removed files first: they have no time of their own to show that they are old.
    settled = sorted(dirty.intersection(signatures) - unsettled, key=lambda path: signatures[path] != "absent")
    return changes[:_MOST_FILES], Look(began, {path: signatures[path] for path in settled[:_MOST_FILES]})


def _as_edits(
    checkout: Checkout, blamed: dict[str, Blame], dirty: set[str], committed: dict[str, Committed]
) -> list[EditedFile]:
    """The blamed files as edits, except those that git merely brought in, as by a merge."""
    root = checkout.root
    own_commits = {path for path in blamed if path in committed and committed[path].at >= blamed[path].call.started_at}
    blamed = {path: blame for path, blame in blamed.items() if path in dirty or path in own_commits}
    doubtful = [path for path, blame in blamed.items() if blame.call.brings_in and path not in own_commits]
    brought_in = already_stored(root, doubtful) | {path for path in doubtful if not os.path.lexists(f"{root}/{path}")}

    changes = []
    for path, (call, at) in blamed.items():
        if path not in brought_in:
            head = checkout.head if path in dirty else committed[path].head_before
            changes.append(EditedFile(call.session_id, root, legible(path), "", at, head, call.subagent))
    return changes


def remember(db: Database, root: str, look: Look) -> None:
    facts.remember(db, _fact(root), look)


def forget(db: Database, root: str) -> None:
    facts.drop(db, _fact(root))


def _blame(suspects: Suspects, times: ChangeTimes, path: str, last_look: float) -> tuple[Blame | None, Span]:
    name = legible(path)
    if not (written := times.written(path)):
        removal = times.removed(path)
        return suspects.of_removal(name, removal, last_look), removal.latest
    moved = times.moved(path)
    if moved and moved > written and (mover := suspects.of_write(name, moved)) and mover.call.removes:
        return mover, moved
    return suspects.of_write(name, written), max(written, moved or written)


def _dirty_at_start(db: Database, session_id: int, root: str) -> dict[str, str]:
    baseline = baselines.find(db, session_id, root)
    return (baselines.files_in(baseline.dirty) if baseline else None) or {}


def _is_folder(root: str, path: str) -> bool:
    return os.path.isdir(f"{root}/{path}") and not os.path.islink(f"{root}/{path}")


def _fact(root: str) -> str:
    return f"last look at {root}"
