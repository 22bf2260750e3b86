"""What git knows about a checkout's paths. Each question is asked once, and a failure is a refusal."""

import bisect
import os
import stat
from collections.abc import Collection, Iterable
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import read_bytes, relative_inside
from majordomus.git.checkout import UNBORN, find_checkout
from majordomus.git.command import Git, git_with_input, nul_separated, pathspec

_MOST_LINKS = 40
_LONGEST_LINK = 4096


class Tracked(NamedTuple):
    """One entry of the index, with the fields of `git ls-files --stage -v`."""

    tag: str
    mode: str
    blob: str
    stage: str

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"

    @property
    def is_unmerged(self) -> bool:
        return self.stage != "0"

    @property
    def is_skipped(self) -> bool:
        return self.tag in "Ss"

    @property
    def is_flagged(self) -> bool:
        """Whether `git status` has been told not to look at it."""
        return self.is_skipped or self.tag.islower()


class Tree:
    """Paths are from the root. The answers are those of one moment: make a new one for each operation."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._index: dict[str, Tracked] = {}
        self._loaded: set[str] = set()
        self._sorted: list[str] = []
        self._ignored: dict[str, bool] = {}
        self._uncommitted: dict[str, set[str]] = {}
        self._real_folders: dict[str, str] = {}
        self._resolved: dict[str, str] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Read the index for these paths' top folders, in one call. A whole index can be very large."""
        tops = {_top(path) for path in paths} - self._loaded
        if tops and "." not in self._loaded:
            for line in Git(self.root, "ls-files", "-z", "--stage", "-v", *pathspec(tops)).paths():
                fields, _, path = line.partition("\t")
                self._index[path] = Tracked(*fields.split(" "))
            self._loaded |= tops
            self._sorted = sorted(self._index)

    def tracked(self, path: str) -> Tracked | None:
        if _top(path) not in self._loaded:
            self.load([path])
        return self._index.get(path)

    def loaded(self) -> dict[str, Tracked]:
        """The entries of every top folder that has been asked about."""
        return self._index

    def tracked_under(self, folder: str) -> dict[str, Tracked]:
        self.load([folder])
        if folder == ".":
            return self._index
        # Sorted, the paths below a folder lie between its name with "/" and its name with the next character.
        start, end = (bisect.bisect_left(self._sorted, folder + mark) for mark in "/0")
        return {path: self._index[path] for path in self._sorted[start:end]}

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores. They need not exist, and a tracked file is never ignored."""
        self.load(paths)
        if unknown := [path for path in paths if path not in self._index and path not in self._ignored]:
            matched = {path.removeprefix("./") for path in self._check_ignore(unknown)}
            self._ignored |= {path: path in matched for path in unknown}
        return {path for path in paths if self._ignored.get(path)}

    def ignoring_rule(self, path: str) -> str:
        """Where the pattern that ignores it is written, as `file:line`."""
        return ":".join(self._check_ignore([path], "--verbose")[:2])

    def hidden_edits(self, paths: Collection[str]) -> set[str]:
        """Those that differ from the index, while a flag keeps `git status` from saying so."""
        self.load(paths)
        flagged = [path for path in paths if path in self._index and self._index[path].is_flagged]
        return {path for path in flagged if self._differs_from_index(path)}

    def is_committed(self, path: str) -> bool:
        """Whether the last commit holds the file just as it is on disk."""
        if not self.tracked(path) or (head := find_checkout(self.root).head) == UNBORN:
            return False
        if (top := _top(path)) not in self._uncommitted:
            differing = Git(self.root, "diff", "--name-only", "-z", "--no-renames", head, "--", top)
            self._uncommitted[top] = set(differing.paths())
        return path not in self._uncommitted[top] and not self.hidden_edits([path])

    def committed_content(self, path: str) -> bytes | None:
        if not self.tracked(path) or (head := find_checkout(self.root).head) == UNBORN:
            return None
        listed = Git(self.root, "ls-tree", "-z", head, "--", path).paths()
        return Git(self.root, "cat-file", "blob", listed[0].split()[2]).content() if listed else None

    def resolve(self, path: str) -> str:
        """The path's real place. Refused if that is outside the checkout, or among git's own files."""
        if known := self._resolved.get(path):
            return known
        real = relative_inside(self._follow(f"{self.root}/{path}", _MOST_LINKS, path), self.root)
        if not real or ".git" in real.lower().split("/"):
            raise Refusal(f"{path}: leads outside the repository; replace the link with a file")
        self._resolved[path] = real
        return real

    def _follow(self, path: str, links_left: int, asked: str) -> str:
        """As realpath, but a link that `core.symlinks=false` checked out as a text file is followed too."""
        if path in (self.root, "/"):
            return path
        folder, _, name = path.rpartition("/")
        folder = folder.rstrip("/") or "/"
        if folder not in self._real_folders:
            self._real_folders[folder] = self._follow(folder, links_left, asked)
        folder = self._real_folders[folder]
        if name in ("", ".", ".."):
            return os.path.dirname(folder) if name == ".." else folder
        if (target := self._link_target(path := f"{folder.rstrip('/')}/{name}")) is None:
            return path
        if not links_left:
            raise Refusal(f"{asked}: a link that leads back to itself; delete it")
        return self._follow("/" + os.path.join(folder, target).lstrip("/"), links_left - 1, asked)

    def _link_target(self, path: str) -> str | None:
        try:
            status = os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        if stat.S_ISLNK(status.st_mode):
            return os.readlink(path)
        inside = relative_inside(path, self.root)
        if not inside or not stat.S_ISREG(status.st_mode) or status.st_size > _LONGEST_LINK:
            return None
        if _top(inside) not in self._loaded and b"\n" in (read_bytes(path) or b""):
            return None  # Plainly text, so a hook need not ask git.
        entry = self.tracked(inside)
        if entry and entry.is_link and _is_blob(content := read_bytes(path) or b"", entry.blob):
            return os.fsdecode(content)
        return None

    def _differs_from_index(self, path: str) -> bool:
        place, blob = f"{self.root}/{path}", self._index[path].blob
        if os.path.islink(place):
            return not _is_blob(os.fsencode(os.readlink(place)), blob)
        return os.path.isfile(place) and Git(self.root, "hash-object", "--", path).text() != blob

    def _check_ignore(self, paths: Collection[str], *options: str) -> list[str]:
        # With the index, check-ignore scans it once a path: seconds in a large repository. It refuses literal
        # pathspecs, so a leading ./ keeps a colon from being magic.
        arguments = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin", *options)
        git = git_with_input(self.root, *arguments, content=nul_separated(f"./{path}" for path in paths))
        return git.paths() if git.says_yes() else []


def _top(path: str) -> str:
    return path.partition("/")[0]


def _is_blob(content: bytes, blob: str) -> bool:
    import hashlib  # It loads OpenSSL, and only a link needs it.

    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest() == blob
