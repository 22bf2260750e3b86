"""Each checkout's distance from the trunk, and its uncommitted changes."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from majordomus.git.changes import Status
from majordomus.git.checkout import UNBORN, Checkout
from majordomus.git.command import Git
from majordomus.git.worktrees import Worktree, list_worktrees


class Survey(NamedTuple):
    """None stands for what git did not say."""

    worktree: Worktree
    ahead: int | None
    behind: int | None
    changed: int | None


def survey(checkout: Checkout, trunk_head: str) -> list[Survey]:
    def look_at(worktree: Worktree) -> Survey:
        status = Status(worktree.path) if worktree.exists else None
        behind, ahead = _distance(checkout.root, trunk_head, worktree.head)
        dirty = status.within(20) if status else None
        return Survey(worktree, ahead, behind, None if dirty is None else len(dirty))

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(look_at, (one for one in list_worktrees(checkout) if not one.bare)))


def _distance(root: str, base: str, head: str) -> tuple[int, int] | tuple[None, None]:
    if base == head:
        return 0, 0
    if UNBORN in (base, head) or not (
        counts := Git(root, "rev-list", "--left-right", "--count", f"{base}...{head}", "--").answer()
    ):
        return None, None
    behind, ahead = counts.split()
    return int(behind), int(ahead)
