"""What a checkout's files are at one moment: those that are tracked, and those that are not ignored."""

import os
import stat
from typing import NamedTuple

from majordomus.files import MEGABYTE, signature
from majordomus.git.changes import differing
from majordomus.git.checkout import checkout_at, find_checkout
from majordomus.git.command import Git

_LARGEST_READ = 8 * MEGABYTE


class Snapshot(NamedTuple):
    committed: str  # HEAD's tree, or '' before the first commit.
    dirty: dict[str, str]  # Each path that differs from it, with a fingerprint.
    untracked: set[str]

    @property
    def tree(self) -> str:
        """Git's id for a clean checkout. Otherwise a digest, so that nobody's files are copied into git's objects."""
        if self.committed and not self.dirty:
            return self.committed
        return f"dirty-{_digest(ascii((self.committed, sorted(self.dirty.items()))).encode())}"


def take(root: str) -> Snapshot:
    options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
    status, head = Git(root, "status", *options), Git(root, "rev-parse", "-q", "--verify", "HEAD^{tree}")
    committed = head.text() if head.says_yes() else ""
    entries = [entry for entry in status.paths() if not _is_a_worktree(root, entry)]
    states = {entry[3:].rstrip("/"): entry[:2] for entry in entries}
    dirty = {path: _fingerprint(f"{root}/{path}") for path in states}
    return Snapshot(committed, dirty, {path for path, state in states.items() if state == "??"})


def changed_between(root: str, before: Snapshot, after: Snapshot) -> set[str]:
    changed = {path for path, _ in before.dirty.items() ^ after.dirty.items()}
    if before.committed != after.committed:
        empty = Git(root, "hash-object", "-t", "tree", "--stdin").text()
        changed.update(differing(root, before.committed or empty, after.committed or empty).paths())
    return changed


def _is_a_worktree(root: str, entry: str) -> bool:
    """`claude --worktree` makes one inside the checkout, and git lists it as untracked."""
    other = checkout_at(f"{root}/{entry[3:]}") if entry.endswith("/") else None
    return other is not None and other.common_dir == find_checkout(root).common_dir


def _fingerprint(path: str) -> str:
    """By content where that is cheap, since a formatter may write the same bytes again."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return f"link {os.readlink(path)}"
        if stat.S_ISDIR(status.st_mode):
            return take(path).tree if checkout_at(path) else "folder"
        if stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_READ:
            with open(path, "rb") as file:
                return f"{status.st_mode & stat.S_IXUSR} {_digest(file.read())}"
    except OSError:
        pass  # Gone, or not ours to read.
    return signature(path)


def _digest(content: bytes) -> str:
    import hashlib  # It loads OpenSSL, which a clean checkout does not need.

    return hashlib.sha256(content).hexdigest()
