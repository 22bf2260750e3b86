"""Reading reflogs, which are git's only record of what a branch used to be called, and where it has been."""

import os
import re
import sys
from typing import NamedTuple

from majordomus.files import read_bytes
from majordomus.git.checkout import Checkout
from majordomus.git.command import Git
from majordomus.text import legible


class Move(NamedTuple):
    commit: str
    at: int
    action: str


class Reflog(NamedTuple):
    """Kept as text, oldest first: the trunk's can be long, and most questions need only a search."""

    text: str

    def moves(self, action: str = "") -> list[Move]:
        """All of them, or those whose action starts as this pattern does."""
        line = rf"(?m)^\w+ (\w+) .* (\d+) [+-]\d+\t({action}.*)$"
        return [Move(commit, int(at), what) for commit, at, what in re.findall(line, self.text)]

    def mentions(self, text: str) -> bool:
        return text in self.text


def of_branch(checkout: Checkout, name: str) -> Reflog:
    ref = re.sub(r"\\x(\w\w)", lambda escape: os.fsdecode(bytes.fromhex(escape[1])), f"refs/heads/{name}")
    return _read(checkout, checkout.common_dir, ref)


def of_head(checkout: Checkout, git_dir: str) -> Reflog:
    """Of the worktree whose git folder that is."""
    return _read(checkout, git_dir, "HEAD")


def _read(checkout: Checkout, git_dir: str, ref: str) -> Reflog:
    if not os.path.isdir(f"{checkout.common_dir}/reftable"):
        path = f"{git_dir}/logs/{ref}"
        is_log = ".." not in ref and os.path.isfile(path)  # A fetched record may name any branch.
        return Reflog(legible(os.fsdecode(read_bytes(path, sys.maxsize) or b"")) if is_log else "")
    options = ("--walk-reflogs", "--no-show-signature", "--date=raw", "--format=0 %H %gd\t%gs")
    listed = Git(checkout.root, f"--git-dir={git_dir}", "log", *options, ref, "--").answer() or ""
    return Reflog("\n".join(re.sub(r"@\{(.*?)\}\t", r" \1\t", line, count=1) for line in reversed(listed.split("\n"))))
