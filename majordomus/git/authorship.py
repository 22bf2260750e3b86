"""Which of the commits since a recorded head are this checkout's own work, and which came from elsewhere."""

import os
import re
from typing import NamedTuple

from majordomus.git.changes import differing
from majordomus.git.checkout import DETACHED, UNBORN, Checkout
from majordomus.git.command import Git, git_with_input
from majordomus.git.worktrees import trunk
from majordomus.text import legible

# What git did, as the reflog words it before the colon. The subject after that is never read.
_ARRIVAL = r"(merge |pull\b)[^:]*(: Fast-forward|\(start\):)"
_MERGE = r"(merge |pull\b)[^:]*: Merge made|commit \(merge\)"
_MAKING = r"commit|cherry-pick|revert|am:|[^:]*\((pick|reword|edit|squash|fixup|continue)\):(?! fast-forward$)"


class Commit(NamedTuple):
    title: str
    paths: list[str]


def own_commits(checkout: Checkout, old: str, since: float) -> list[Commit]:
    """The latest first, each with those of its files that still differ from `old`.

    A commit counts unless it is shown to have come from elsewhere, so rewriting one never hides it.
    """
    root, new = checkout.root, checkout.head
    if new in (old, UNBORN):
        return []
    has_old = old != UNBORN and Git(root, "cat-file", "-e", old).says_yes()
    if has_old:  # Less the commits from before `old` that a rebase has copied.
        span = ["--cherry-pick", "--right-only", f"{old}...{new}"]
    else:
        span = [new] if old == UNBORN else [f"--since=@{int(since)} +0000", new]
    net_change = differing(root, old, new) if has_old else None
    candidates = Git(root, "rev-list", *span, "--")
    made_here, elsewhere = _origins(checkout, old)
    limits = [new, *([f"^{old}"] if has_old else []), *(f"^{tip}" for tip in elsewhere)]
    only_here = set(
        git_with_input(root, "rev-list", "--ignore-missing", "--stdin", content=_lines(limits)).text().split()
    )
    commits = _described(root, [one for one in candidates.text().split() if one in only_here or one in made_here])
    if not net_change:
        return commits
    still_changed = set(net_change.paths())
    return [Commit(title, [path for path in paths if path in still_changed]) for title, paths in commits]


def _origins(checkout: Checkout, old: str) -> tuple[set[str], set[str]]:
    """The commits that the reflog shows being made here, and the tips of everyone else's work."""
    root, branch = checkout.root, checkout.branch
    refs = Git(root, "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
    of_head = _reflog(root, "HEAD")
    of_branch = _reflog(root, f"refs/heads/{branch}") if branch != DETACHED and "\\" not in branch else None
    others = dict(line.split(" ") for line in refs.text().split("\n") if line)
    others.pop(f"refs/heads/{branch}", None)
    name, moves = trunk(checkout)[0], _moves_in(of_head)
    if not moves or (old != UNBORN and old not in dict(moves)):
        # With no record of what was made here, another ref may as well be a copy of this work.
        shared = () if name == branch else (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
        return set(), {others[ref] for ref in shared if ref in others}
    moves = _without_visits(moves, f"checkout: moving from {branch} to {name}") if branch != name else moves
    if of_branch:
        moves += _moves_in(of_branch)  # What other worktrees committed to this branch.
    tips = set(others.values())
    tips |= {commit for commit, action in moves if re.match(_ARRIVAL, action)}
    tips |= {f"{commit}^2" for commit, action in moves if re.match(_MERGE, action)}
    return {commit for commit, action in moves if re.match(_MAKING, action)}, tips


def _without_visits(moves: list[tuple[str, str]], leaving: str) -> list[tuple[str, str]]:
    """What was committed on a visit to the trunk is the trunk's."""
    kept, is_away = [], False
    for commit, action in reversed(moves):
        if action.startswith("checkout:"):
            is_away = action == leaving
        if not is_away:
            kept.append((commit, action))
    return kept


def _reflog(root: str, ref: str) -> Git:
    return Git(root, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--")


def _moves_in(reflog: Git) -> list[tuple[str, str]]:
    return [line.partition(" ")[::2] for line in reflog.text().split("\n") if line]


def _described(root: str, commits: list[str]) -> list[Commit]:
    if not commits:
        return []
    # A merge counts for the files in which it differs from all its parents.
    options = ("--no-walk=unsorted", "--root", "-c", "--no-renames", "--no-show-signature", "--name-only", "-z")
    log = git_with_input(root, "log", *options, "--format=%x00%x01%h %s", "--stdin", content=_lines(commits))
    entries = [entry.replace("\0\n", "\0", 1).split("\0") for entry in os.fsdecode(log.content()).split("\0\x01")[1:]]
    return [Commit(legible(title), [path for path in paths if path]) for title, *paths in entries]


def _lines(words: list[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
