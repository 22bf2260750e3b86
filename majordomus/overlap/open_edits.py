"""Whether an edit still counts: it stops once it is merged or reverted."""

from __future__ import annotations

from majordomus.files import signature
from majordomus.git.changes import Status, unmerged
from majordomus.git.checkout import checkout_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.overlap.holders import Holding
    from majordomus.workspace import Workspace

# The hook runs before the write, which may wait this long for the user's permission.
_PENDING_SECONDS = 120
_STATUS_SECONDS = 3
_AT_ONCE = 16


def standing_edits(space: Workspace, edits: list[Holding]) -> dict[Holding, bool]:
    """The edits that still count, each with whether it is uncommitted."""
    standing = {edit: True for edit in edits if _is_pending(space, edit)}
    by_worktree: dict[str, list[Holding]] = {}
    for edit in edits:
        if edit not in standing:
            by_worktree.setdefault(edit.worktree, []).append(edit)
    checkouts = [checkout for root in by_worktree if (checkout := checkout_at(root))]
    trunk_head = ""
    for first in range(0, len(checkouts), _AT_ONCE):
        batch = checkouts[first : first + _AT_ONCE]
        statuses = [Status(one.root, {edit.path for edit in by_worktree[one.root]}) for one in batch]
        for checkout, dirty in zip(batch, [status.within(_STATUS_SECONDS) for status in statuses], strict=True):
            here = by_worktree[checkout.root]
            changed = {edit.path for edit in here} if dirty is None else set(dirty)
            standing |= {edit: True for edit in here if edit.path in changed}
            if not (clean := {edit.path for edit in here} - changed):
                continue
            if not trunk_head:
                from majordomus.git.worktrees import trunk

                trunk_head = trunk(space.checkout)[1]
            elsewhere = checkout.root != space.root
            for base in dict.fromkeys([trunk_head, *[space.checkout.head] * elsewhere]):
                clean = clean and clean & unmerged(space.root, base, checkout.head, clean)
            standing |= {edit: False for edit in here if edit.path in clean}
    return standing


def _is_pending(space: Workspace, edit: Holding) -> bool:
    recent = space.now - edit.since < _PENDING_SECONDS
    unwritten = recent and signature(f"{edit.worktree}/{edit.path}") == edit.detail
    return unwritten and checkout_at(edit.worktree) is not None
