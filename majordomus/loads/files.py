"""A checkout's files, as they are or as a plan would leave them. Each is read and parsed once."""

import functools
import os
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.files import clean
from majordomus.globs import anchor, covers, is_literal
from majordomus.layer.front_matter import Page
from majordomus.layer.reader import Reader


class Parsed(NamedTuple):
    header: Mapping[str, Any]
    body: str


class Files:
    """`changes` gives the new content of real paths, or None for one that goes. `under` omits the `unlisted`."""

    def __init__(self, reader: Reader, changes: Mapping[str, bytes | None] = {}, unlisted: Container[str] = ()) -> None:
        self.reader, self._changes, self._unlisted = reader, changes, unlisted
        self.real = functools.cache(self._real)
        self.text = functools.cache(self._text)
        self.parsed = functools.cache(self._parsed)
        self.under = functools.cache(self._under)
        self.folders_with = functools.cache(self._folders_with)

    def matching(self, pattern: str) -> list[str]:
        if is_literal(pattern):
            return [pattern]
        top = anchor(pattern)
        # Only below a hidden folder is a walk sure to be short. It also finds what git does not track.
        paths = [f"{top}/{name}" for name in self.under(top, "")] if top.startswith(".") else self._listed
        try:
            return [path for path in paths if covers(pattern, path)]
        except Refusal:
            return []

    def _real(self, path: str) -> str | None:
        try:
            return self.reader.tree.resolve(path)
        except (Refusal, OSError, ValueError):
            return None

    def _text(self, path: str) -> str | None:
        """None also for what is not ours to read, such as a link that leads out of the repository."""
        if (real := self.real(path)) is None:
            return None
        if real in self._changes:
            content = self._changes[real]
            return None if content is None else clean(content.decode(errors="replace"))
        try:
            return self.reader.users_text(real)
        except (Refusal, OSError):
            return None

    def _parsed(self, path: str) -> Parsed | None:
        """The file's front matter and body. Front matter that does not parse counts as empty."""
        if (text := self.text(path)) is None:
            return None
        try:
            page = Page(text, path)
            text = page.body
            return Parsed(page.fields() if page.front else {}, text)
        except Refusal:
            return Parsed({}, text)

    def _under(self, folder: str, suffix: str) -> list[str]:
        """Paths from `folder`, sorted."""
        try:
            names, start = set(self.reader.files_under(folder, suffix)), f"{self.reader.tree.resolve(folder)}/"
        except (Refusal, OSError):
            return []
        for path, content in self._changes.items():
            if path.startswith(start) and path.lower().endswith(suffix):
                (names.discard if content is None else names.add)(path.removeprefix(start))
        return sorted(name for name in names if f"{folder}/{name}" not in self._unlisted)

    def _folders_with(self, name: str) -> list[str]:
        """The folders below the root that have this file or folder, by git's index. Hidden ones are agents' own."""
        inner = f"/{name}/"
        found = {f"{path}/".partition(inner)[0] for path in self._listed if name in path and inner in f"{path}/"}
        return sorted(folder for folder in found if "/." not in f"/{folder}")

    @functools.cached_property
    def _listed(self) -> list[str]:
        paths = {*self.reader.tree.tracked_under("."), *self._changes}
        return sorted(path for path in paths if self._changes.get(path, b"") is not None and not os.path.isabs(path))
