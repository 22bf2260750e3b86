"""The only way to read the layer: nothing from outside the repository, and nothing that git keeps private."""

import functools
import os
from collections.abc import Iterable

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, clean, decode, read_bytes, relative_inside
from majordomus.git.tree import Tree
from majordomus.guard.copying import IGNORED, private, way_to_share
from majordomus.guard.overwriting import require_folder_checked_out
from majordomus.layer.paths import LAYER, MANIFEST, layer_home

MOST_FILES = 20_000
MOST_BYTES = 128 * MEGABYTE
_LEAST_COST = 1024  # What even an empty file counts for, so that links cannot multiply those without limit.


class Reader:
    """Paths are from the root. One reader serves one operation.

    Where the layer is local, `.ai/...` is read from there, and git is asked nothing about it. With `as_moved`,
    those files are named and judged as they will be once `init` has moved them into the checkout.
    """

    def __init__(self, root: str, *, as_moved: bool = False) -> None:
        self.root, self.tree, self._as_moved = root, Tree(root), as_moved
        self._admitted: dict[str, str] = {}
        self._costs: dict[str, int] = {}
        self._spent = 0

    @functools.cached_property
    def _local_home(self) -> str | None:
        home = layer_home(self.root)
        return None if home == self.root else home

    @property
    def is_local(self) -> bool:
        return self._local_home is not None and not self._as_moved

    def shown(self, path: str) -> str:
        """Its name in messages and listings: in full for a file of a local layer."""
        return f"{self._local_home}/{path}" if self._is_in_local_layer(path) and self.is_local else path

    def place(self, path: str) -> str:
        """Where it is on disk, with links followed."""
        return os.path.join(self.root, self._resolve(path))

    @functools.cached_property
    def is_personal(self) -> bool:
        """Whether git ignores the layer as a whole, which makes all of it one person's."""
        return not self.is_local and self.tree.resolve(MANIFEST) == MANIFEST and bool(self.tree.ignored([MANIFEST]))

    def text(self, path: str, within: str = "") -> str | None:
        """A source that is to be shared. With `within`, no link may lead out of that folder."""
        content = self.content(path, MEGABYTE, within)
        return None if content is None else clean(decode(content, self.shown(path)))

    def content(self, path: str, limit: int = 16 * MEGABYTE, within: str = "") -> bytes | None:
        if self._is_in_local_layer(path):
            return self._read(self.shown(path), self._resolve(path), limit)
        real = self._admitted.get(path) or self.tree.resolve(path)
        if within and (fence := self.tree.resolve(within)) != "." and not relative_inside(real, fence):
            raise Refusal(f"{path}: leads outside {within}/; move the file there")
        if path not in self._admitted:
            if not os.path.lexists(f"{self.root}/{real}"):
                return None
            self.admit([path])
        content = self._read(path, real, limit)
        if content and b"\n<<<<<<< " in b"\n" + content and (entry := self.tree.tracked(real)) and entry.is_unmerged:
            raise Refusal(f"{path}: has a merge conflict; resolve it first")
        return content

    def setting(self, path: str) -> str | None:
        """Read the manifest or the policy. Git is asked only if the file is a link, which keeps hooks fast."""
        if self._is_in_local_layer(path):
            return self.text(path)
        place = f"{self.root}/{path}"
        if self.tree.resolve(path) != path or not os.path.isfile(place) or os.stat(place).st_nlink > 1:
            return self.text(path)
        return clean(decode(self._read(path, path, MEGABYTE) or b"", path))

    def users_text(self, path: str, limit: int = 16 * MEGABYTE) -> str | None:
        """A file of the user's that we look at and never copy or show, so git may ignore it."""
        content = read_bytes(f"{self.root}/{self.tree.resolve(path)}", limit, path)
        return None if content is None else clean(decode(content, path))

    def admit(self, paths: Iterable[str]) -> None:
        """Refuse if any is private. Asking about many at once spares a call to git for each."""
        unknown = (path for path in paths if path not in self._admitted and not self._is_in_local_layer(path))
        self.admit_in_checkout(unknown)

    def admit_in_checkout(self, paths: Iterable[str]) -> None:
        """As `admit`, for these places in the checkout itself, wherever the layer is."""
        places = {path: self.tree.resolve(path) for path in paths}
        reasons = self.private(places.values())
        for path, real in places.items():
            if reason := reasons.get(real):
                if real != path:
                    raise Refusal(f"{path}: leads to {real}, and {reason}, so it stays private; delete the link")
                remedy = f"move it out of {LAYER}/ or, {way_to_share(self.tree, path, reason)}"
                raise Refusal(f"{path}: {reason}, so it stays private; {remedy}")
        self._admitted |= places

    def admit_shareable(self, real_paths: list[str]) -> dict[str, str]:
        """Admit those that git would share, and give the reason for each of the others."""
        reasons = private(self.tree, real_paths)
        self._admitted |= {path: path for path in real_paths if path not in reasons}
        return reasons

    def private(self, real_paths: Iterable[str]) -> dict[str, str]:
        """Those that may not be shared, with the reason. A personal layer may share its own files."""
        return {
            path: reason
            for path, reason in private(self.tree, list(real_paths)).items()
            if not (reason == IGNORED and path.startswith(f"{LAYER}/") and self.is_personal)
        }

    def is_shareable(self, path: str) -> bool:
        try:
            real = self.tree.resolve(path)
        except Refusal:
            return False
        return not self.private([real])

    def sources_under(self, folder: str, suffix: str) -> list[str]:
        """As `files_under`, and each of them admitted."""
        names = self.files_under(folder, suffix)
        self.admit(f"{folder}/{name}" for name in names)
        return names

    def files_under(self, folder: str, suffix: str = "", *, skip_ignored: bool = False) -> list[str]:
        """Paths from `folder`, sorted. Links are followed while they stay in the repository."""
        self._require_checked_out(folder)
        skip_ignored = skip_ignored and not self._is_in_local_layer(folder)
        found: list[str] = []
        pending, seen = [""], set()
        while pending:
            prefix = pending.pop()
            real = self._resolve(f"{folder}/{prefix}".rstrip("/"))
            if real in seen or not os.path.isdir(os.path.join(self.root, real)):
                continue
            seen.add(real)
            for entry in self._entries_in(real, skip_ignored):
                name = entry.name
                if self._is_folder(real, entry):
                    pending.append(f"{prefix}{name}/")
                elif name.lower().endswith(suffix):
                    if not (path := prefix + name).isprintable():
                        raise Refusal(f"{self.shown(folder)}/{path!a}: the name cannot be printed; rename it")
                    found.append(path)
            if len(found) + len(seen) > MOST_FILES:
                raise Refusal(f"{self.shown(folder)}: more files than the limit of {MOST_FILES:,}; move some out")
        return sorted(found)

    def folders_in(self, folder: str) -> list[str]:
        self._require_checked_out(folder)
        real = self._resolve(folder)
        entries = list(os.scandir(place)) if os.path.isdir(place := os.path.join(self.root, real)) else []
        return sorted(one.name for one in entries if not one.name.startswith(".") and self._is_folder(real, one))

    def _is_in_local_layer(self, path: str) -> bool:
        return path.partition("/")[0] == LAYER and self._local_home is not None

    def _resolve(self, path: str) -> str:
        """Its real place: from the root or, in a local layer, in full."""
        if not self._is_in_local_layer(path):
            return self.tree.resolve(path)
        named, fence = f"{self._local_home}/{path}", f"{self._local_home}/{LAYER}"
        if not relative_inside(real := os.path.realpath(named), os.path.realpath(fence)):
            raise Refusal(f"{named}: leads outside {fence}/; move the file there")
        return real

    def _require_checked_out(self, folder: str) -> None:
        if not self._is_in_local_layer(folder):
            require_folder_checked_out(self.tree, self.tree.resolve(folder))

    def _entries_in(self, folder: str, skip_ignored: bool) -> list[os.DirEntry[str]]:
        found = {
            entry.name: entry
            for entry in os.scandir(os.path.join(self.root, folder))
            if entry.name not in (".git", ".DS_Store", "__pycache__") and not entry.name.startswith((".#", "._"))
        }
        names = sorted(found)
        if not skip_ignored:
            return [found[name] for name in names]
        # A folder with tracked files in it is not ignored, whatever pattern it matches.
        reasons = self.private(f"{folder}/{name}" for name in names if not self.tree.tracked_under(f"{folder}/{name}"))
        return [found[name] for name in names if reasons.get(f"{folder}/{name}") != IGNORED]

    def _is_folder(self, parent: str, entry: os.DirEntry[str]) -> bool:
        path = f"{parent}/{entry.name}"
        if not path.startswith("/") and (tracked := self.tree.tracked(path)) and tracked.is_link:
            return os.path.isdir(f"{self.root}/{self.tree.resolve(path)}")
        return os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()

    def _read(self, path: str, real: str, limit: int) -> bytes | None:
        content = read_bytes(os.path.join(self.root, real), limit, path)
        cost = max(len(content or b""), _LEAST_COST)
        if (spent := self._spent + cost - self._costs.get(path, 0)) > MOST_BYTES:
            cause = f"takes the layer past the limit of {MOST_BYTES // MEGABYTE} MB, with each link counted"
            raise Refusal(
                f"{path}: {cause}; keep large files outside {self.shown(LAYER)}/, and name their paths instead"
            )
        self._spent, self._costs[path] = spent, cost
        return content
