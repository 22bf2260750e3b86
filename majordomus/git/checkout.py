"""Where a checkout is and what it has checked out, read as gitrepository-layout(5) describes."""

import functools
import os
import sys

from majordomus.errors import Refusal
from majordomus.files import read_bytes, relative_inside
from majordomus.text import legible

DETACHED = "HEAD"  # No branch can have this name.
UNBORN = "0" * 40  # The head of a branch that has no commit yet.
_OPERATIONS = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "REVERT_HEAD": "revert",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "sequencer": "cherry-pick",
    "BISECT_LOG": "bisect",
}


class Checkout:
    def __init__(self, root: str, git_dir: str) -> None:
        self.root, self.git_dir = root, git_dir
        common = _first_line(f"{git_dir}/commondir")
        self.common_dir = os.path.realpath(os.path.join(git_dir, common)) if common else git_dir
        self.state_dir = f"{self.common_dir}/majordomus"

    @functools.cached_property
    def _ref(self) -> str:
        """What HEAD names, as first read: a ref, or a commit where it is detached."""
        ref = _first_line(f"{self.git_dir}/HEAD").removeprefix("ref: ")
        if ref == "refs/heads/.invalid":  # The refs are in a reftable, which only git reads.
            return self._ask("symbolic-ref", "-q", "HEAD") or self._ask("rev-parse", "HEAD")
        return ref

    @property
    def branch(self) -> str:
        if is_commit_id(self._ref) or not self._ref:
            return DETACHED
        return legible(self._ref.removeprefix("refs/heads/"))

    @functools.cached_property
    def head(self) -> str:
        commit = self._ref if is_commit_id(self._ref) else _first_line(f"{self.common_dir}/{self._ref}")
        if not commit:
            packed = b"\n" + (read_bytes(f"{self.common_dir}/packed-refs", sys.maxsize) or b"")
            before, found, _ = packed.partition(os.fsencode(f" {self._ref}\n"))
            commit = before[before.rfind(b"\n") + 1 :].decode() if found else ""
        return commit if is_commit_id(commit) else self._ask("rev-parse", "-q", "--verify", "HEAD") or UNBORN

    def position(self) -> tuple[str, str]:
        return self.branch, self.head

    def operation(self) -> str | None:
        """The git command that has stopped half-way here, if one has."""
        return next((name for sign, name in _OPERATIONS.items() if os.path.exists(f"{self.git_dir}/{sign}")), None)

    def _ask(self, *arguments: str) -> str:
        from majordomus.git.command import Git  # Most callers read git's files only, and start no process.

        git = Git(self.root, *arguments)
        return git.text() if git.says_yes() else ""

    def relative(self, path: str) -> str | None:
        """An absolute path as git spells it from the root, or None if it lies outside."""
        inside = relative_inside(real_path(path), self.root)
        return inside and legible(inside)


def checkout_at(root: str) -> Checkout | None:
    marker = os.path.join(root, ".git")
    if not os.path.exists(marker):
        return None
    pointer = _first_line(marker)
    git_dir = os.path.join(root, pointer.removeprefix("gitdir: ")) if pointer else marker
    return Checkout(root, os.path.realpath(git_dir)) if os.path.isfile(f"{git_dir}/HEAD") else None


def enclosing_checkout(folder: str) -> Checkout | None:
    return checkout_around(real_path(folder))


def checkout_around(folder: str) -> Checkout | None:
    """For a path that is real already."""
    while not (checkout := checkout_at(folder)) and folder != "/":
        folder = os.path.dirname(folder)
    return checkout


def find_checkout(folder: str) -> Checkout:
    if not os.path.isdir(folder):
        raise Refusal(f"{folder}: no such folder; name a checkout with --repo")
    if not (checkout := enclosing_checkout(folder)):
        raise Refusal(f"{os.path.abspath(folder)}: not in a git repository; run `git init`, or use --repo")
    return checkout


def real_path(path: str) -> str:
    """With symlinks resolved and, where the disk ignores letter case, spelt as it is stored."""
    path = os.path.realpath(path)
    if not os.path.lexists(path.swapcase()) and not os.path.lexists(os.path.dirname(path).swapcase()):
        return path
    spelt = "/"
    for name in filter(None, path.split("/")):
        try:
            names = os.listdir(spelt)
        except OSError:
            names = []
        if name not in names and os.path.lexists(os.path.join(spelt, name)):
            name = next((stored for stored in names if stored.casefold() == name.casefold()), name)
        spelt = os.path.join(spelt, name)
    return spelt


def way_to_end(operation: str) -> str:
    if operation == "bisect":
        return "end it with `git bisect reset`"
    return f"end it with `git {operation} --continue` or `git {operation} --abort`"


def is_commit_id(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")


def _first_line(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read(8192).partition(b"\n")[0]).rstrip("\r")
    except OSError:
        return ""
