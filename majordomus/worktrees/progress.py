"""How far each checkout's branch has got: no commits yet, commits that the trunk lacks, or landed."""

import functools
from typing import Literal, NamedTuple

from majordomus.errors import Refusal
from majordomus.git import fate, reflog
from majordomus.git.ancestry import came_by_merge, merged
from majordomus.git.branches import Branches, Mark
from majordomus.git.checkout import DETACHED, UNBORN, checkout_at
from majordomus.git.landing import describe_work, has_arrived
from majordomus.git.reflog import Move
from majordomus.git.worktrees import Worktree
from majordomus.side_by_side import side_by_side
from majordomus.state.verdicts import about_the_trunk
from majordomus.worktrees.lacking import Lacking

Progress = Literal["trunk", "new", "unlanded", "landed", "unknown"]
_COMMITS = ("commit", "cherry-pick", "revert", "am:")
_RESETS = ("reset:", "branch:", "checkout:")


class _History(NamedTuple):
    """`own` is the last commit that was made on the branch here, if its reflog shows one."""

    mark: Mark
    own: str | None
    was_reset_since: bool

    @property
    def key(self) -> str:
        return f"{self.mark.head} {self.own} {self.was_reset_since}"


def progress_of(branches: Branches, worktrees: list[Worktree]) -> list[Progress]:
    found = [_history(branches, worktree) for worktree in worktrees]
    verdicts = about_the_trunk(branches, "worktrees")
    unknown = list(
        {one.key: one for one in found if isinstance(one, _History) and verdicts.is_unknown(one.key)}.values()
    )
    in_trunk = merged(branches.checkout.root, [one.mark.head for one in unknown], branches.tips.trunk_tips)
    lacking = Lacking(branches)
    unchanged = [one for one in unknown if one.mark.head not in in_trunk and lacking.is_still(one.key)]

    def ask(history: _History) -> bool | None:
        try:
            is_in_trunk = history.mark.head in in_trunk
            return history not in unchanged and _has_landed(branches, history, lacking, is_in_trunk=is_in_trunk)
        except Refusal:
            return None

    answers = zip(unknown, side_by_side(ask, unknown), strict=True)
    verdicts.settle({one.key: functools.partial(bool, answer) for one, answer in answers if answer is not None})
    if unknown:
        lacking.save()

    def progress(history: _History) -> Progress:
        if verdicts.is_unknown(history.key):
            return "unknown"
        return "landed" if history.key in verdicts.yes else "unlanded"

    return [progress(one) if isinstance(one, _History) else one for one in found]


def _history(branches: Branches, worktree: Worktree) -> _History | Progress:
    """The branch's history, or its progress if the reflog settles that. Commits alone cannot tell new from merged."""
    name, head = worktree.branch, worktree.head
    checkout = checkout_at(worktree.path) if name == DETACHED else None
    if checkout:  # A rebase or a bisect has not left its branch.
        name = Branches(checkout).here.name
        head = branches.tips.local.get(name, head)
    if name == branches.tips.trunk:
        return "trunk"
    lineage = branches.lineage(name)
    log = reflog.of_head(checkout, checkout.git_dir) if checkout and name == DETACHED else lineage.log
    moves = list(log.since())
    start = max((moves.index(one) for one in (lineage.birth, lineage.restart) if one in moves and one), default=0)
    own, was_reset_since = _last_own_commit(moves[start:])
    came_with_commits = name != DETACHED and (not lineage.birth or lineage.is_fetched(lineage.birth))
    if head == UNBORN or not (own or came_with_commits):
        return "new"
    return _History(Mark(name, lineage.birthmark, head, log.written_at, worktree.path), own, was_reset_since)


def _last_own_commit(moves: list[Move]) -> tuple[str | None, bool]:
    was_reset = False
    for move in reversed(moves):
        if move.action.startswith(_COMMITS):
            return move.commit, was_reset
        was_reset = was_reset or move.action.startswith(_RESETS)
    return None, was_reset


def _has_landed(branches: Branches, history: _History, lacking: Lacking, *, is_in_trunk: bool) -> bool:
    root, tips, head = branches.checkout.root, branches.tips.trunk_tips, history.mark.head
    if is_in_trunk and not history.own:
        return came_by_merge(root, head, tips)
    if is_in_trunk and not history.was_reset_since:
        return True
    if not is_in_trunk and (work := describe_work(root, tips, head)).paths:
        if not (has_landed := fate.has_landed(branches, history.mark, work)):
            lacking.note(history.key, work.paths)
        return has_landed
    # It has nothing that the trunk lacks: it caught up after a squash, or its work was thrown away.
    return history.own is not None and has_arrived(root, describe_work(root, tips, history.own), tips)
