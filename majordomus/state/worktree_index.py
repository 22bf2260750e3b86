"""A small number for each checkout, from which a project can derive its ports.

It is kept in the worktree's own git folder. So it follows a move, and is free again however git removes the worktree.
"""

import itertools
import os
from contextlib import suppress

from majordomus.files import read_bytes, write_atomically
from majordomus.git.checkout import Checkout
from majordomus.state.folder import FolderLock

INDEX_VARIABLE = "MAJORDOMUS_WORKTREE_INDEX"
_FILE = "majordomus-index"


def worktree_index(checkout: Checkout) -> int:
    if checkout.git_dir == checkout.common_dir:
        return 0
    return _stored(checkout.git_dir) or _number_all(os.path.dirname(checkout.git_dir))[checkout.git_dir]


def _number_all(folder: str) -> dict[str, int]:
    """Number all worktrees, oldest first, so that a read-only caller gets the numbers that a writer will store."""
    with FolderLock(folder):
        git_dirs = [entry.path for entry in os.scandir(folder) if entry.is_dir()]
        numbers = {git_dir: number for git_dir in git_dirs if (number := _stored(git_dir))}
        taken = set(numbers.values())
        free = (number for number in itertools.count(1) if number not in taken)
        for git_dir in sorted(set(git_dirs) - numbers.keys(), key=lambda one: (_made_at(one), one)):
            numbers[git_dir] = next(free)
            with suppress(OSError):
                write_atomically(f"{git_dir}/{_FILE}", b"%d\n" % numbers[git_dir], 0o666)
    return numbers


def _stored(git_dir: str) -> int | None:
    try:
        return int(read_bytes(f"{git_dir}/{_FILE}") or b"")
    except (OSError, ValueError):
        return None


def _made_at(git_dir: str) -> float:
    try:
        return os.path.getmtime(f"{git_dir}/commondir")
    except OSError:
        return float("inf")  # Git is still making it.
