"""A cache of each unlanded branch's files. Until the trunk changes one of them, the branch is still unlanded."""

import functools

from majordomus.git.branches import Branches
from majordomus.git.command import Git
from majordomus.state.cache import read_cache, write_cache
from majordomus.text import legible


class Lacking:
    def __init__(self, branches: Branches) -> None:
        self._checkout, self._tips = branches.checkout, branches.tips.trunk_tips
        self._earlier = read_cache(self._checkout, "lacking") or {"tips": [], "paths": {}}
        self._paths: dict[str, list[str]] = {}

    def is_still(self, key: str) -> bool:
        paths = self._earlier["paths"].get(key)
        if is_lacking := bool(paths) and self._changed_since is not None and self._changed_since.isdisjoint(paths):
            self.note(key, paths)
        return is_lacking

    def note(self, key: str, paths: list[str]) -> None:
        self._paths[key] = paths

    def save(self) -> None:
        kept = self._earlier["paths"] if self._earlier["tips"] == self._tips else {}
        write_cache(self._checkout, "lacking", {"tips": self._tips, "paths": kept | self._paths})

    @functools.cached_property
    def _changed_since(self) -> set[str] | None:
        options = ("--format=", "--name-only", "-z", "--no-renames", "-m", "--no-show-signature")
        log = Git(self._checkout.root, "log", *options, *self._tips, "--not", *self._earlier["tips"], "--").wait()
        return None if log.code else {legible(path) for path in log.paths()}
