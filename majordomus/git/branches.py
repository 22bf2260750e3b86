"""A branch is its history, not its name: it survives a rename and a rebase, and a name used again starts clean."""

import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from majordomus.files import read_bytes
from majordomus.git import reflog
from majordomus.git.checkout import DETACHED, UNBORN, Checkout, is_commit_id
from majordomus.git.command import Git
from majordomus.git.landing import describe_work, has_arrived, is_ancestor
from majordomus.git.reflog import Move, Reflog
from majordomus.git.worktrees import BranchTips, branch_tips
from majordomus.text import legible

_BIRTH = r"(?:branch: (?:Created from|Reset to) |Branch: copied |fetch\b.*: storing )"
_LEAVING = "checkout: moving from "


class Mark(NamedTuple):
    """Where a record was made. `birth` is '' where that was not noted, or was on another machine."""

    branch: str
    birth: str
    head: str
    at: float
    worktree: str = ""


class Lineage(NamedTuple):
    """One branch since it was made. `birth` is None for one that came with the repository, or has no reflog."""

    name: str
    names: frozenset[str]
    birth: Move | None
    log: Reflog

    @property
    def birthmark(self) -> str:
        return f"{self.birth.commit[:12]}@{self.birth.at}" if self.birth else ""


class Branches:
    """The repository's branches at one moment, seen from one checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.lineage = functools.cache(self._lineage)
        self._continues = functools.cache(self._is_continued)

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
        if mark.branch == DETACHED:
            return DETACHED if os.path.isdir(mark.worktree) else None
        if self._exists(mark.branch) and self._owns(self.lineage(mark.branch), mark):
            return mark.branch
        return next((one.name for one in self._renamed if self._owns(one, mark)), None)

    def continuation(self, mark: Mark) -> str | None:
        """The last commit that its branch reached from `mark.head`, short of a reset. None if no reflog says."""
        if name := self.name_now(mark):
            return _reached(self.lineage(name).log.moves(), mark.head)
        visits = (list(_while_on(log.moves(), mark.branch)) for log in self._head_logs)
        return next(filter(None, (_reached(moves, mark.head) for moves in visits)), None)

    def _lineage(self, name: str) -> Lineage:
        log = Reflog("") if name == DETACHED else reflog.of_branch(self.checkout, name)
        births = log.moves(_BIRTH)
        renames = log.moves("Branch: renamed refs/heads/")
        former = {move.action.split(" ")[2].removeprefix("refs/heads/") for move in renames}
        return Lineage(name, frozenset({name, *former}), births[-1] if births else None, log)

    def _owns(self, lineage: Lineage, mark: Mark) -> bool:
        birth = lineage.birth
        if mark.branch == DETACHED:  # Two detached checkouts share no branch, until one is made from that commit.
            is_made_from_it = birth is not None and birth.commit == mark.head and birth.at >= int(mark.at)
            return mark.worktree == self.checkout.root and (lineage.name == DETACHED or is_made_from_it)
        if mark.branch not in lineage.names:
            return False
        if birth is None:
            return mark.branch == lineage.name or not mark.birth
        if mark.birth:
            return mark.birth == lineage.birthmark or self._continues(lineage.name, mark.head, is_local=True)
        # A reflog counts whole seconds.
        is_later = mark.at >= birth.at + 1 or (mark.at >= birth.at and lineage.log.mentions(mark.head))
        return is_later or self._continues(lineage.name, mark.head, is_local=False)

    def _is_continued(self, name: str, head: str, *, is_local: bool) -> bool:
        """For a branch that was made after the record: is it the same work, checked out again?"""
        root, tips, birth = self.checkout.root, self.tips, self.lineage(name).birth
        if name == tips.trunk:
            return True
        source = birth.action.rpartition(" ")[2] if birth else ""
        is_the_remotes = source.endswith(f"/{name}") and not source.startswith("refs/heads/")
        if not is_commit_id(head) or not Git(root, "cat-file", "-e", head).says_yes():
            return is_the_remotes
        if is_ancestor(root, head, tips.trunk_tips):
            return is_the_remotes and not is_local
        if not (is_the_remotes or is_ancestor(root, head, [tips.local.get(name, UNBORN)])):
            return False
        return not has_arrived(root, describe_work(root, tips.trunk_tips, head), tips.trunk_tips)

    def _exists(self, name: str) -> bool:
        return bool(self.lineage(name).log.text) or name in self.tips.local

    def _left_branch(self) -> str | None:
        git_dir = self.checkout.git_dir
        for file in ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"):
            name = legible(os.fsdecode(read_bytes(f"{git_dir}/{file}") or b"")).strip().removeprefix("refs/heads/")
            if name and self._exists(name):
                return name
        for move in reversed(reflog.of_head(self.checkout, git_dir).moves(_LEAVING)):
            if not is_commit_id(name := move.action.removeprefix(_LEAVING).partition(" ")[0]):
                return name if self._exists(name) else None
        return None

    @functools.cached_property
    def _renamed(self) -> list[Lineage]:
        return [lineage for lineage in map(self.lineage, self.tips.local) if len(lineage.names) > 1]

    @functools.cached_property
    def _head_logs(self) -> list[Reflog]:
        common = self.checkout.common_dir
        linked = os.listdir(f"{common}/worktrees") if os.path.isdir(f"{common}/worktrees") else []
        return [
            reflog.of_head(self.checkout, one) for one in (common, *(f"{common}/worktrees/{name}" for name in linked))
        ]


def _while_on(moves: list[Move], name: str) -> Iterator[Move]:
    """Those of HEAD's moves that were made on a branch which it has since left."""
    visit: list[Move] = []
    for move in moves:
        if move.action.startswith(_LEAVING):
            if move.action.startswith(f"{_LEAVING}{name} to "):
                yield from visit
            visit = []
        visit.append(move)


def _reached(moves: list[Move], start: str) -> str | None:
    last = None
    for move in moves:
        is_jump = move.commit != last and re.match("reset:|checkout:|branch:", move.action)
        if last and is_jump:
            break
        if last or move.commit == start:
            last = move.commit
    return last
