"""Whether an edit still counts: it stops once it is merged or reverted."""

import functools
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.files import signature
from majordomus.git.changes import Status, differing, unmerged
from majordomus.git.checkout import UNBORN, Checkout, checkout_at
from majordomus.git.worktrees import trunk
from majordomus.overlap.holders import Hold
from majordomus.workspace import Workspace

# The hook runs before the write, which may wait this long for the user's permission.
_PENDING_SECONDS = 120
_STATUS_SECONDS = 3
_AT_ONCE = 16
_MOST_REMEMBERED = 500
_DIRTY: dict[tuple[str, ...], list[str]] = {}  # The server is asked about the same files again and again.


def open_edits(space: Workspace, edits: list[Hold]) -> dict[Hold, bool]:
    """The edits that still count, each with whether it is uncommitted."""
    found = {edit: True for edit in edits if _is_pending(edit)}
    by_worktree: dict[str, list[Hold]] = {}
    for edit in edits:
        if edit not in found:
            by_worktree.setdefault(edit.worktree, []).append(edit)
    trunk_head = functools.cache(lambda: trunk(space.checkout)[1])
    for checkout, dirty in _statuses(by_worktree):
        here = by_worktree[checkout.root]
        changed = {edit.path for edit in here} if dirty is None else set(dirty)
        uncommitted = _not_committed_since(checkout, [edit for edit in here if edit.path in changed])
        committed = _unmerged(space, checkout, {edit.path for edit in here if edit not in uncommitted}, trunk_head)
        found |= {edit: edit in uncommitted for edit in here if edit in uncommitted or edit.path in committed}
    return found


def _not_committed_since(checkout: Checkout, edits: list[Hold]) -> set[Hold]:
    """A file that is dirty again after a commit holds somebody else's change."""
    committed: dict[str, list[str]] = {}
    for head in {edit.head for edit in edits} - {"", UNBORN, checkout.head}:
        with suppress(Refusal):
            paths = {edit.path for edit in edits if edit.head == head}
            committed[head] = differing(checkout.root, head, checkout.head, paths=paths).paths()
    return {edit for edit in edits if edit.path not in committed.get(edit.head, ())}


def _statuses(by_worktree: dict[str, list[Hold]]) -> Iterator[tuple[Checkout, list[str] | None]]:
    checkouts = [checkout for root in by_worktree if (checkout := checkout_at(root))]
    for first in range(0, len(checkouts), _AT_ONCE):
        batch = [(one, _moment(one, by_worktree[one.root])) for one in checkouts[first : first + _AT_ONCE]]
        known = [_DIRTY.get(moment) for _, moment in batch]
        running = [
            Status(one.root, {edit.path for edit in by_worktree[one.root]}) if dirty is None else None
            for (one, _), dirty in zip(batch, known, strict=True)
        ]
        for (checkout, moment), dirty, status in zip(batch, known, running, strict=True):
            if status and (dirty := status.within(_STATUS_SECONDS)) is not None:
                if len(_DIRTY) > _MOST_REMEMBERED:
                    _DIRTY.clear()
                _DIRTY[moment] = dirty
            yield checkout, dirty


def _moment(checkout: Checkout, edits: list[Hold]) -> tuple[str, ...]:
    """A cache key that changes whenever git's status of these files can."""
    files = sorted({f"{checkout.root}/{edit.path}" for edit in edits})
    return checkout.head, signature(f"{checkout.git_dir}/index"), *files, *map(signature, files)


@functools.lru_cache(_MOST_REMEMBERED)
def _not_in(root: str, base: str, head: str, paths: frozenset[str]) -> frozenset[str]:
    return paths & unmerged(root, base, head, set(paths))


def _unmerged(space: Workspace, checkout: Checkout, paths: set[str], trunk_head: Callable[[], str]) -> set[str]:
    """Those that neither the trunk nor our own checkout has. Where git does not say, they all count."""
    try:
        if paths:
            paths = set(_not_in(space.root, trunk_head(), checkout.head, frozenset(paths)))
        if paths and checkout.root != space.root and space.checkout.head != trunk_head():
            paths = set(_not_in(space.root, space.checkout.head, checkout.head, frozenset(paths)))
    except Refusal:
        pass
    return paths


def _is_pending(edit: Hold) -> bool:
    is_recent = time.time() - edit.since < _PENDING_SECONDS
    is_unwritten = is_recent and signature(f"{edit.worktree}/{edit.path}") == edit.signature_before
    return is_unwritten and checkout_at(edit.worktree) is not None
