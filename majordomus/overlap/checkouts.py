"""Comparing what the worktrees have really changed, which catches what no hook saw."""

import itertools
from typing import NamedTuple

from majordomus.git.changes import Status, unmerged
from majordomus.git.checkout import UNBORN
from majordomus.git.worktrees import Worktree, conflicts, list_worktrees
from majordomus.side_by_side import side_by_side
from majordomus.workspace import Workspace


class Comparison(NamedTuple):
    one: Worktree
    other: Worktree
    both_change: list[str]
    conflicts: list[str] | None  # None where git cannot try the merge.


def compare_worktrees(space: Workspace) -> list[Comparison]:
    base = space.branches.tips.trunk_head
    worktrees = [one for one in list_worktrees(space.checkout) if one.exists]

    def really_changed(worktree: Worktree) -> set[str]:
        status = Status(worktree.path)
        paths = unmerged(space.root, base, worktree.head) | set(status.paths())
        return {path for path in paths if not space.ignores(path)}

    def compare(pair: tuple[Worktree, Worktree]) -> Comparison:
        one, other = pair
        shared = changed[one] & changed[other]
        # The trunk's own commits are in neither set, and can still conflict.
        may_conflict = (shared or base in (one.head, other.head)) and len({one.head, other.head, UNBORN}) == 3
        return Comparison(
            one, other, sorted(shared), conflicts(space.root, one.head, other.head) if may_conflict else []
        )

    changed = dict(zip(worktrees, side_by_side(really_changed, worktrees), strict=True))
    return side_by_side(compare, list(itertools.combinations(worktrees, 2)))
