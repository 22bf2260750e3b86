"""What exists only in one worktree, and would be lost with it."""

import filecmp
import functools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from majordomus.files import relative_inside
from majordomus.git.checkout import DETACHED, UNBORN, Checkout, checkout_at, way_to_end
from majordomus.git.command import Git
from majordomus.git.tree import Tree
from majordomus.guard.copied import copies_in, digest_of
from majordomus.text import count, listing

UNCOMMITTED = "uncommitted changes"
_REBUILT_FOLDERS = ("node_modules", "__pycache__")
_CACHE_SIGNATURE = b"Signature: 8a477f597d28d172789f06886806bc55"  # From the Cache Directory Tagging standard.


class Loss(NamedTuple):
    what: str
    remedy: str
    paths: tuple[str, ...] = ()

    def __str__(self) -> str:
        named = f" ({listing(self.paths)})" if self.paths else ""
        return f"{self.what} would be lost{named}; {self.remedy}"


def losses(checkout: Checkout, main_root: str, *, is_plain: bool = False) -> list[Loss]:
    """All that removing this linked worktree would destroy. `main_root` stays, and may hold copies.

    `is_plain` spares a look at the index, for a caller who knows that `has_plain_index` holds.
    """
    found = []
    if operation := checkout.operation():
        found.append(Loss(f"the {operation} that is under way", way_to_end(operation)))
    has_own_refs = any(os.path.isdir(f"{checkout.git_dir}/{name}") for name in ("refs/worktree", "reftable"))
    if (checkout.branch == DETACHED or has_own_refs) and checkout.head != UNBORN:
        found += commits_on_no_branch(checkout.root, checkout.head, "--glob=refs/worktree")
    files = _Files(checkout.root, main_root, copies_in(checkout))
    files.read_status()
    if not is_plain and _has_unusual_files(checkout.root):
        files.read_index()
    unpushed = [*files.repositories, *_modules_with_own_commits(f"{checkout.git_dir}/modules")]
    kinds = (
        (UNCOMMITTED, "commit or discard them first", files.uncommitted),
        ("edits that a flag hides from `git status`", "move those files away first", files.hidden),
        ("nested repositories", "push their work, or move them away, first", unpushed),
        ("ignored files", "move or delete them first", files.ignored),
    )
    return found + [Loss(what, remedy, tuple(paths)) for what, remedy, paths in kinds if paths]


def has_plain_index(root: str) -> bool:
    """Whether it holds only files and links, with no flag: then `git status` tells all."""
    return _unusual_entries(root) == []


def _unusual_entries(root: str) -> list[str] | None:
    """Flagged files, submodules, and folders that a sparse index leaves out. None before git 2.35."""
    listed = Git(root, "ls-files", "-z", "--stage", "-v", "--sparse").wait()
    if listed.code:
        return None
    return [os.fsdecode(path) for path in re.findall(rb"\0(?!H 1[02])[^\t\0]*\t([^\0]*)", b"\0" + listed.output)]


def _has_unusual_files(root: str) -> bool:
    """What a sparse checkout leaves out is flagged too, and is not on disk."""
    entries, is_folder = _unusual_entries(root), functools.cache(os.path.isdir)
    places = (f"{root}/{entry.rstrip('/')}" for entry in entries or ())
    return entries is None or any(is_folder(os.path.dirname(place)) and os.path.lexists(place) for place in places)


def commits_on_no_branch(root: str, *tips: str) -> list[Loss]:
    commits = int(Git(root, "rev-list", "--count", *tips, "--not", "--branches", "--remotes", "--tags").text())
    return [Loss(f"{count(commits, 'commit')} on no branch", "make a branch there first")] if commits else []


class _Files:
    """Each path that only this worktree has, by kind."""

    def __init__(self, root: str, main_root: str, copies: dict[str, str]) -> None:
        self._root, self._main_root, self._copies = root, main_root, copies
        self.uncommitted: list[str] = []
        self.hidden: list[str] = []
        self.ignored: list[str] = []
        self.repositories: list[str] = []

    def read_status(self, prefix: str = "") -> None:
        """Look through one checkout: the worktree, or with `prefix`, a repository inside it."""
        folder = f"{self._root}/{prefix}".rstrip("/")
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
        for entry in Git(folder, "status", *options, "--ignore-submodules=dirty").paths():
            path = prefix + entry[3:].rstrip("/")
            if entry.startswith("!!"):
                self._judge_ignored(path)
            else:
                self.uncommitted.append(path)

    def read_index(self, prefix: str = "") -> None:
        """For what `git status` does not tell: flagged files, and the inside of submodules."""
        tree = Tree(f"{self._root}/{prefix}".rstrip("/"))
        tracked = tree.tracked_under(".")
        self.hidden += sorted(prefix + path for path in tree.hidden_edits(tracked))
        for path in (prefix + name for name, entry in tracked.items() if entry.is_submodule):
            if checkout_at(f"{self._root}/{path}"):
                self._judge_repository(path)
            elif os.path.lexists(f"{self._root}/{path}"):
                self._judge_ignored(path)  # Git does not look into a submodule that is not checked out.

    def _judge_ignored(self, path: str) -> None:
        names = path.split("/")
        is_rebuilt = any(_is_rebuilt(os.path.join(self._root, *names[: depth + 1])) for depth in range(len(names)))
        if any(self._only_here(path, is_rebuilt)):
            self.ignored.append(f"{path}/" if os.path.isdir(f"{self._root}/{path}") else path)

    def _only_here(self, path: str, is_rebuilt: bool) -> list[str]:
        place = f"{self._root}/{path}"
        if os.path.islink(place):
            return []
        if not os.path.isdir(place):
            return [] if is_rebuilt or self._is_expendable(path) else [path]
        if os.path.lexists(f"{place}/.git") and checkout_at(place):
            if is_rebuilt:  # Installers clone into these folders, and people then work in the clone.
                self._judge_repository(path)
            else:
                self.repositories.append(path)
            return []
        is_rebuilt = is_rebuilt or _is_rebuilt(place)
        with os.scandir(place) as entries:
            names = [entry.name for entry in entries if not is_rebuilt or entry.is_dir(follow_symlinks=False)]
        return [lost for name in names for lost in self._only_here(f"{path}/{name}", is_rebuilt)]

    def _judge_repository(self, path: str) -> None:
        self.read_status(f"{path}/")
        self.read_index(f"{path}/")
        if os.path.isdir(git_dir := f"{self._root}/{path}/.git") and _has_unpushed_commits(git_dir):
            self.repositories.append(path)

    def _is_expendable(self, path: str) -> bool:
        place, twin = f"{self._root}/{path}", os.path.realpath(f"{self._main_root}/{path}")
        if os.path.basename(path) == ".DS_Store" or not os.path.getsize(place):
            return True
        # The main checkout's may be no more than a link to this one.
        if not relative_inside(twin, self._root) and os.path.isfile(twin) and filecmp.cmp(place, twin, False):
            return True
        return path in self._copies and digest_of(place) == self._copies[path]


def _is_rebuilt(folder: str) -> bool:
    if os.path.basename(folder) in _REBUILT_FOLDERS or os.path.isfile(f"{folder}/pyvenv.cfg"):
        return os.path.isdir(folder)
    if not os.path.isfile(tag := f"{folder}/CACHEDIR.TAG"):
        return False
    with open(tag, "rb") as file:
        return file.read(len(_CACHE_SIGNATURE)) == _CACHE_SIGNATURE


def _modules_with_own_commits(modules: str) -> Iterator[str]:
    """A worktree keeps its submodules' histories in its own git folder, which goes with it."""
    for folder, inner, files in os.walk(modules):
        if "HEAD" in files and "objects" in inner:
            inner[:] = [name for name in inner if name == "modules"]
            if _has_unpushed_commits(folder):
                yield os.path.relpath(folder, modules)


def _has_unpushed_commits(git_dir: str) -> bool:
    return bool(Git(git_dir, "--git-dir=.", "--work-tree=.", "rev-list", "-1", "--all", "--not", "--remotes").text())
