"""Which branch a record belongs to. A branch survives a rename and a rebase; a reused name is a new branch."""

import functools
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from majordomus.files import read_bytes
from majordomus.git import reflog
from majordomus.git.ancestry import came_by_merge, fork_point, is_ancestor, is_copied, is_present
from majordomus.git.checkout import DETACHED, UNBORN, Checkout, checkout_at, is_commit_id
from majordomus.git.reflog import Move, Reflog
from majordomus.git.worktrees import USUAL_TRUNKS, BranchTips, branch_tips
from majordomus.text import legible

_BIRTHS = ("branch: Created from ", "Branch: copied ")
_FETCH, _FIRST_FETCH = "fetch", ": storing "  # A fetch is a birth only where it stores a new branch.
_RESTART = "branch: Reset to "  # By `checkout -B`, `worktree add -B` or `branch -f`.
_RENAME = "Branch: renamed refs/heads/"
_LEAVING = "checkout: moving from "
_FROM_REMOTE = "+"


class Mark(NamedTuple):
    """Where a record was made. `birth` is '' where that was not noted, or was on another machine."""

    branch: str
    birth: str
    head: str
    at: float
    worktree: str = ""

    def began_at(self, commit: str) -> bool:
        """Whether its branch was made at that commit, and so had none of its own there."""
        return self.birth.startswith(f"{commit[:12]}@") and not self.birth.endswith(_FROM_REMOTE)


class Lineage(NamedTuple):
    """One branch since it was made. `birth` is None for one that came with the repository, or has no reflog."""

    name: str
    former_names: dict[str, float]  # With the time at which each was given up.
    birth: Move | None
    restart: Move | None
    log: Reflog

    @property
    def names(self) -> frozenset[str]:
        return frozenset({self.name, *self.former_names})

    @property
    def birthmark(self) -> str:
        if not self.birth:
            return ""
        return f"{self.birth.commit[:12]}@{int(self.birth.at)}{_FROM_REMOTE if self.is_fetched(self.birth) else ''}"

    def is_fetched(self, move: Move) -> bool:
        """Whether that move took it from a remote's branch of the same name."""
        source = move.action.rpartition(" ")[2].removeprefix("refs/remotes/")
        return move.action.startswith(_FETCH) or source.partition("/")[2] in self.names


class Branches:
    """The repository's branches at one moment, seen from one checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.lineage = functools.cache(self._lineage)
        self._head_log = functools.cache(functools.partial(reflog.of_head, checkout))
        self._is_taken_up = functools.cache(self._takes_up)
        # Thousands of records can share one commit, and each of these questions starts git.
        self._is_present = functools.cache(functools.partial(is_present, checkout.root))
        self._is_copied = functools.cache(functools.partial(is_copied, checkout.root))
        self._is_in_trunk = functools.cache(self._has_reached_trunk)
        self._is_left_behind = functools.cache(self._leaves_behind)

    @functools.cached_property
    def tips(self) -> BranchTips:
        return branch_tips(self.checkout)

    @functools.cached_property
    def here(self) -> Lineage:
        """The checkout's branch, also while a rebase, a bisect or a look at an older commit has detached HEAD."""
        name = self.checkout.branch
        return self.lineage(self._left_branch() or DETACHED if name == DETACHED else name)

    def is_here(self, mark: Mark) -> bool:
        return self._owns(self.here, mark)

    def name_now(self, mark: Mark) -> str | None:
        """What the record's branch is called today. None if it is gone."""
        if self.is_here(mark):
            return self.here.name
        if self._exists(mark.branch) and self._owns(self.lineage(mark.branch), mark):
            return mark.branch
        heir = next((name for name in self.tips.local if self._owns(self.lineage(name), mark)), None)
        return heir or (DETACHED if mark.branch == DETACHED and os.path.isdir(mark.worktree) else None)

    def continuation(self, mark: Mark) -> str | None:
        """The last commit that its branch reached from `mark.head`, short of a reset. None if no reflog says."""
        return next(reversed(self.trail(mark)), None)

    def trail(self, mark: Mark) -> list[str]:
        """Each commit on the way to the continuation, from `mark.head` on."""
        if not is_commit_id(mark.head):
            return []
        if mark.branch == DETACHED:
            return self._detached_trail(mark)
        if (name := self.name_now(mark)) and (trail := _trail(self.lineage(name).log.since(mark.head), mark.head)):
            return trail
        return self._trail_of_head(mark)

    def _trail_of_head(self, mark: Mark) -> list[str]:
        """The trail from HEAD's reflog, for a deleted branch whose own reflog is gone."""
        logs = (self._head_log(git_dir) for git_dir in self._git_dirs())
        visits = (_while_on(log.since(mark.head), mark) for log in logs)
        return max((_trail(moves, mark.head) for moves in visits), key=len)

    def _lineage(self, name: str) -> Lineage:
        log = Reflog() if name == DETACHED else reflog.of_branch(self.checkout, name)
        birth, restart, former = None, None, {}
        for move in log.moves(*_BIRTHS, _FETCH, _RESTART, _RENAME):
            if move.action.startswith(_RENAME):
                former[move.action.removeprefix(_RENAME).partition(" ")[0]] = move.at
            elif move.action.startswith(_RESTART):
                restart = move
            elif move.action.startswith(_BIRTHS) or _FIRST_FETCH in move.action:
                # A copy starts with the reflog of its original.
                birth, restart, former = move, None, {}
        return Lineage(name, former, birth, restart, log)

    def _owns(self, lineage: Lineage, mark: Mark) -> bool:
        birth, restart = lineage.birth, lineage.restart
        if mark.branch == DETACHED:  # Two detached checkouts share no branch, until one is made from that work.
            if lineage.name == DETACHED:
                return mark.worktree == self.checkout.root
            return birth is not None and birth.at >= int(mark.at) and self._grew_from_detached(lineage, mark)
        if mark.branch not in lineage.names:  # No reflog notes the renaming of a branch that has no commit.
            is_unborn_here = mark.head == UNBORN and mark.worktree == self.checkout.root and not birth
            return is_unborn_here and lineage.name == self.checkout.branch and not self._exists(mark.branch)
        is_born_with = bool(mark.birth) and mark.birth == lineage.birthmark
        if mark.branch != lineage.name and not self._had_name(lineage, mark, is_born_with):
            return False
        if lineage.name in USUAL_TRUNKS and (not birth or self._is_after(mark, birth, lineage)):
            return True
        if restart and not self._is_after(mark, restart, lineage):
            return self._is_taken_up(lineage.name, restart, mark)
        if not birth:
            return bool(mark.birth) or not self._is_left_behind(lineage.name, mark.head)
        if (is_born_with or not mark.birth) and self._is_after(mark, birth, lineage):
            return True
        may_be_same = not mark.birth or lineage.is_fetched(birth) or lineage.name == self.tips.trunk
        return may_be_same and self._is_taken_up(lineage.name, birth, mark)

    def _had_name(self, lineage: Lineage, mark: Mark, is_born_with: bool) -> bool:
        """Whether it still had the record's name when that was made, or is known by its birth."""
        until = lineage.former_names[mark.branch]
        if mark.at >= int(until) + 1:
            return is_born_with and self.lineage(mark.branch).birthmark != mark.birth
        namesake = self.lineage(mark.branch)
        return not (namesake.birth and namesake.birth.at >= int(until) and self._owns(namesake, mark))

    def _is_after(self, mark: Mark, move: Move, lineage: Lineage) -> bool:
        if int(mark.at) != int(move.at) or mark.at < move.at:
            return mark.at > move.at
        # Within one second, a record is from before the move if the branch has not been at its commit since.
        later = lineage.log.text.rpartition(f"\t{move.action}")[2]
        is_known = mark.head == move.commit or mark.head in later
        return is_known or (
            mark.head != UNBORN and self.checkout.branch == DETACHED and mark.head == self.checkout.head
        )

    def _takes_up(self, name: str, start: Move, mark: Mark) -> bool:
        """For a branch that was made or restarted after the record: is it the same work, checked out again?"""
        root, trunk, head = self.checkout.root, self.tips.trunk_tips, mark.head
        is_fetched = self.lineage(name).is_fetched(start)
        if name == self.tips.trunk:  # It is never used again for other work, but the old one may have been renamed.
            renamed_at = (self.lineage(one).former_names.get(name, 0) for one in self.tips.local if one != name)
            return not any(int(mark.at) <= at for at in renamed_at)
        if mark.began_at(head):  # The commits that came after the record say more.
            head = (self._trail_of_head(mark) or [head])[-1]
        if not self._is_present(head):
            return is_fetched
        if not is_fetched:
            return not mark.began_at(head) and self._is_copied(head, start.commit) and not self._is_in_trunk(head)
        if is_ancestor(root, head, trunk):  # Either it had no commit yet, or it was merged.
            had_none = mark.began_at(head) if mark.birth else not came_by_merge(root, head, trunk)
            return had_none or is_ancestor(root, start.commit, trunk)
        shared = fork_point(root, head, [start.commit])
        if shared and not is_ancestor(root, shared, trunk):
            return True
        return self._is_copied(head, start.commit) and not self._is_in_trunk(head)

    def _leaves_behind(self, name: str, head: str) -> bool:
        """For a branch of unknown age: whether it lacks that commit, of which the trunk has a squash."""
        if not is_commit_id(head) or head in (UNBORN, self.checkout.head) or head in self.lineage(name).log.text:
            return False
        root, tip = self.checkout.root, self.tips.local.get(name, UNBORN)
        if name == self.tips.trunk or is_ancestor(root, head, [tip]):
            return False
        return self._is_present(head) and self._is_in_trunk(head)

    def _has_reached_trunk(self, commit: str) -> bool:
        root, trunk = self.checkout.root, self.tips.trunk_tips
        from majordomus.git.landing import describe_work, has_arrived  # Only a name that is used again needs it.

        return has_arrived(root, describe_work(root, trunk, commit), trunk)

    def _exists(self, name: str) -> bool:
        return bool(self.lineage(name).log.text) or name in self.tips.local

    def _left_branch(self) -> str | None:
        """The branch that a detached HEAD came from. None once a commit is made there, since that is separate work."""
        git_dir = self.checkout.git_dir
        for file in ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"):
            name = legible(os.fsdecode(read_bytes(f"{git_dir}/{file}") or b"")).strip().removeprefix("refs/heads/")
            if name and self._exists(name):
                return name
        for move in reversed(self._head_log(git_dir).moves(_LEAVING, "commit")):
            if not move.action.startswith(_LEAVING):
                return None
            if not is_commit_id(name := move.action.removeprefix(_LEAVING).partition(" ")[0]):
                return name if self._exists(name) else self._renamed_from(name)
        return None

    def _renamed_from(self, name: str) -> str | None:
        return next((one for one in self.tips.local if name in self.lineage(one).former_names), None)

    def _detached_trail(self, mark: Mark) -> list[str]:
        checkout = checkout_at(mark.worktree) if mark.worktree else None
        return _trail(self._head_log(checkout.git_dir).since(mark.head), mark.head) if checkout else []

    def _grew_from_detached(self, lineage: Lineage, mark: Mark) -> bool:
        assert lineage.birth
        commit, checkout = lineage.birth.commit, checkout_at(mark.worktree) if mark.worktree else None
        if not checkout or commit not in (mark.head, *self._detached_trail(mark)):
            return False
        # Any branch may start at a commit of the trunk. This one must have been made there, or from new commits.
        log = self._head_log(checkout.git_dir)
        is_made_there = any(f"{_LEAVING}{commit} to {name}\n" in log.text + "\n" for name in lineage.names)
        return is_made_there or not is_ancestor(self.checkout.root, commit, self.tips.trunk_tips)

    def _git_dirs(self) -> list[str]:
        common = self.checkout.common_dir
        linked = os.listdir(f"{common}/worktrees") if os.path.isdir(f"{common}/worktrees") else []
        return [common, *(f"{common}/worktrees/{name}" for name in linked)]


def _while_on(moves: Iterable[Move], mark: Mark) -> Iterator[Move]:
    """Those of HEAD's moves that were made on the record's branch, in visits that ended after the record."""
    name, visit = mark.branch, list[Move]()
    for move in moves:
        if move.action.startswith(f"{_RENAME}{name} to "):
            name = move.action.rpartition(" refs/heads/")[2]
        if move.action.startswith(_LEAVING):
            if move.action.startswith(f"{_LEAVING}{name} to ") and move.at >= int(mark.at):
                yield from visit
            visit = []
        if move.commit.strip("0"):  # A rename logs a move to the all-zero commit.
            visit.append(move)


def _trail(moves: Iterable[Move], start: str) -> list[str]:
    trail: list[str] = []
    for move in moves:
        if not trail:
            trail = [start] if move.commit == start else []
        elif move.commit != trail[-1]:
            if re.match("reset:|checkout:|branch:", move.action):
                break
            trail.append(move.commit)
    return trail
