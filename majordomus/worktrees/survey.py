"""All that is said of each checkout. Once the trunk and its branch stand still, each costs one `git status`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.files import signature
from majordomus.git.changes import Status
from majordomus.git.checkout import UNBORN, Checkout, checkout_at
from majordomus.git.command import Git
from majordomus.git.worktrees import Worktree, list_worktrees
from majordomus.guard.deleting import UNCOMMITTED, has_plain_index
from majordomus.side_by_side import side_by_side
from majordomus.state.cache import read_cache, write_cache
from majordomus.state.worktree_index import worktree_index
from majordomus.tasks import records as tasks
from majordomus.workspace import Workspace
from majordomus.worktrees.progress import Progress, progress_of
from majordomus.worktrees.safety import Safety, activity_in, safety


class Survey(NamedTuple):
    """None stands for what git did not say. `tasks` are the unfinished ones: begun there, or reserved for it."""

    worktree: Worktree
    number: int | None
    ahead: int | None
    behind: int | None
    changed: int | None
    peers: list[str]
    tasks: list[int]
    progress: Progress
    safety: Safety


def survey(space: Workspace, *, only_landed: bool = False) -> list[Survey]:
    every, activity, memo = list_worktrees(space.checkout), activity_in(space), _Memo(space.checkout)
    unfinished, trunk_head = tasks.with_a_worktree(space.db), space.branches.tips.trunk_head
    checkouts = [one for one in every if not one.bare]

    def look_at(pair: tuple[Worktree, Progress]) -> Survey:
        worktree, progress = pair
        path, checkout = worktree.path, checkout_at(worktree.path)
        verdict = safety(worktree, every, activity, is_plain=checkout is not None and _is_plain(memo, checkout))
        span = f"{trunk_head}...{worktree.head}"
        behind, ahead = memo.get(span, lambda: _distance(space.root, trunk_head, worktree.head)) or (None, None)
        return Survey(
            worktree,
            worktree_index(checkout) if checkout else None,
            ahead,
            behind,
            _changed(path, verdict) if checkout else None,
            [one.name for one in activity.attached if one.worktree == path],
            [one.id for one in unfinished if path == (one.reserved_for or one.worktree)],
            progress,
            verdict,
        )

    pairs = zip(checkouts, progress_of(space.branches, checkouts), strict=True)
    found = side_by_side(look_at, [pair for pair in pairs if pair[1] == "landed" or not only_landed])
    memo.save(is_complete=not only_landed)
    return found


class _Memo:
    """A cache of git's answers, each under a key that holds all it depends on. None is not kept."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._kept: dict[str, Any] = read_cache(checkout, "survey") or {}
        self._used: dict[str, Any] = {}

    def get(self, key: str, ask: Callable[[], Any]) -> Any:
        if (answer := self._kept[key] if key in self._kept else ask()) is not None:
            self._used[key] = answer
        return answer

    def save(self, *, is_complete: bool) -> None:
        if (keeping := self._used if is_complete else self._kept | self._used) != self._kept:
            write_cache(self._checkout, "survey", keeping)


def _is_plain(memo: _Memo, checkout: Checkout) -> bool:
    index = f"{checkout.git_dir}/index"
    try:
        return bool(memo.get(f"{index} {signature(index)}", lambda: has_plain_index(checkout.root)))
    except Refusal:
        return False


def _changed(path: str, verdict: Safety) -> int | None:
    if verdict.losses is not None:
        return sum(len(loss.paths) for loss in verdict.losses if loss.what == UNCOMMITTED)
    dirty = Status(path).within(20)
    return None if dirty is None else len(dirty)


def _distance(root: str, base: str, head: str) -> list[int] | None:
    """Behind, then ahead."""
    if base == head:
        return [0, 0]
    if UNBORN in (base, head):
        return None
    counts = Git(root, "rev-list", "--left-right", "--count", f"{base}...{head}", "--").answer()
    return [int(number) for number in counts.split()] if counts else None
