"""What must not be copied or shown."""

import functools
import os
import stat
from collections.abc import Collection

from majordomus.git.tree import Tree

IGNORED = "git ignores it"
HIDDEN = "it has an edit that a flag hides from git"
SECOND_NAME = "it is a hard link to a file that git may ignore"


def private(tree: Tree, paths: Collection[str]) -> dict[str, str]:
    """Those of these real paths whose content git would not share, each with the reason."""
    found = dict.fromkeys(tree.ignored(paths), IGNORED) | dict.fromkeys(tree.hidden_edits(paths), HIDDEN)

    @functools.cache
    def repository_around(folder: str) -> str:
        """The outermost nested one."""
        if not folder:
            return ""
        outer = repository_around(folder.rpartition("/")[0])
        return outer or (folder if os.path.lexists(f"{tree.root}/{folder}/.git") else "")

    nested: dict[str, list[str]] = {}
    for path in paths:
        if path in found:
            continue
        if not tree.tracked(path) and (inner := repository_around(path.rpartition("/")[0])):
            nested.setdefault(inner, []).append(path.removeprefix(f"{inner}/"))
        elif _has_second_name(f"{tree.root}/{path}") and not tree.is_committed(path):
            found[path] = SECOND_NAME
    for inner, inside in nested.items():
        found |= {f"{inner}/{path}": why for path, why in private(Tree(f"{tree.root}/{inner}"), inside).items()}
    return found


def way_to_share(tree: Tree, path: str, reason: str) -> str:
    """The remedy for a private file that its owner does mean to share."""
    if reason == IGNORED:
        return f"to share it, run `git add -f {path}`"
    if reason == HIDDEN:
        flag = "skip-worktree" if (entry := tree.tracked(path)) and entry.is_skipped else "assume-unchanged"
        return f"to share it, run `git update-index --no-{flag} {path}`"
    return "to share it, replace it with a copy"


def _has_second_name(path: str) -> bool:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return stat.S_ISREG(status.st_mode) and status.st_nlink > 1
