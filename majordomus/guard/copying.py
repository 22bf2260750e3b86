"""What must not be copied or shown, and how readable a copy may be."""

import functools
import os
import stat
from collections.abc import Callable, Collection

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


def mode_within(root: str, path: str) -> int:
    """A file's own permissions, less those of anyone whom its folders keep out."""
    return os.stat(f"{root}/{path}").st_mode & _folder_mode(root, os.path.dirname(path))


def modes_of_copies(root: str) -> Callable[[tuple[str, ...]], int]:
    """A function from sources to the mode that their copy may have: no access for those who cannot read them all."""
    folder_mode = functools.cache(functools.partial(_folder_mode, root))

    @functools.cache
    def mode_for(sources: tuple[str, ...]) -> int:
        mode = 0o777
        for source in sources:
            try:
                bits = os.stat(f"{root}/{source}").st_mode
            except (FileNotFoundError, NotADirectoryError):
                continue
            mode &= _for_readers(bits) & folder_mode(source.rpartition("/")[0])
        return mode

    return mode_for


def _folder_mode(root: str, folder: str) -> int:
    mode = 0o777
    while folder:
        # Whoever may enter a folder may read below it, so its execute bits are shifted to stand for read bits.
        mode &= _for_readers(os.stat(f"{root}/{folder}").st_mode << 2)
        folder = os.path.dirname(folder)
    return mode


def _for_readers(bits: int) -> int:
    return 0o700 | (0o070 if bits & stat.S_IRGRP else 0) | (0o007 if bits & stat.S_IROTH else 0)


def _has_second_name(path: str) -> bool:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return stat.S_ISREG(status.st_mode) and status.st_nlink > 1
