"""What must be known about a file before it is written or deleted."""

import os
from collections.abc import Collection

from majordomus.errors import Refusal
from majordomus.git.command import Git
from majordomus.git.tree import Tree
from majordomus.text import path_text


def require_checked_out(tree: Tree, paths: Collection[str]) -> None:
    """Refuse a tracked path that git has left off the disk, as a sparse checkout does: it only looks absent."""
    tree.load(paths)
    folders = set()
    for path in paths:
        _require_on_disk(tree, path)
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
            _require_on_disk(tree, path)


def require_folder_checked_out(tree: Tree, folder: str) -> None:
    require_checked_out(tree, [folder])
    for path in tree.tracked_under(folder):
        _require_on_disk(tree, path)


def one_name(tree: Tree, path: str) -> str:
    """One name for a file, the same whether it is reached directly, by a symbolic link or by a hard link."""
    real = tree.resolve(path)
    beside = os.path.dirname(real)
    return min([real, *(name for name in other_names(tree, real) if os.path.dirname(name) == beside)])


def other_names(tree: Tree, path: str) -> list[str]:
    """The file's hard links, which must go on being one file. Refused if one is out of git's sight."""
    if not os.path.isfile(f"{tree.root}/{path}") or (status := os.lstat(f"{tree.root}/{path}")).st_nlink == 1:
        return []
    listed = {path, *Git(tree.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").paths()}
    places = {name: f"{tree.root}/{name}" for name in listed}
    names = [
        name for name, place in places.items() if os.path.lexists(place) and os.path.samestat(os.lstat(place), status)
    ]
    if len(names) < status.st_nlink:
        cause = "a hard link to a file that is ignored or outside the repository, which would change too"
        raise Refusal(f"{path}: {cause}; replace it with a copy")
    return sorted(set(names) - {path})


def _require_on_disk(tree: Tree, path: str) -> None:
    if not (entry := tree.tracked(path)):
        return
    place = f"{tree.root}/{path}"
    if entry.is_skipped and not os.path.lexists(place):
        raise Refusal(f"{path}: tracked, but left out by the sparse checkout; {_way_to_check_out(tree, path)}")
    if entry.is_submodule and not os.path.lexists(f"{place}/.git"):
        raise Refusal(f"{path}: a submodule that is not checked out; run `git submodule update --init {path}`")


def _way_to_check_out(tree: Tree, path: str) -> str:
    def is_set(key: str) -> bool:
        return Git(tree.root, "config", "--type=bool", "--default=false", key).text() == "true"

    if not is_set("core.sparseCheckout"):
        return f"run `git update-index --no-skip-worktree {path_text(path)}`, then `git restore {path_text(path)}`"
    # Each of our top folders that is left out, so that one command is enough.
    tops = {name.partition("/")[0] for name, entry in tree.loaded().items() if entry.is_skipped}
    start = "" if is_set("core.sparseCheckoutCone") else "/"
    return f"run `git sparse-checkout add {' '.join(path_text(start + top) for top in sorted(tops))}`"
