"""Slow answers about what the trunk has. A yes is kept for good, and a no until the trunk moves."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from majordomus.git.branches import Branches
from majordomus.state.cache import read_cache, write_cache


class TrunkVerdicts:
    def __init__(self, branches: Branches, name: str) -> None:
        self._branches, self._name = branches, name

    @functools.cached_property
    def _kept(self) -> dict[str, Any]:
        return read_cache(self._branches.checkout, self._name) or {"yes": [], "no": [], "tips": []}

    @functools.cached_property
    def yes(self) -> set[str]:
        return set(self._kept["yes"])

    @functools.cached_property
    def _no(self) -> set[str]:
        return set(self._kept["no"]) if self._kept["tips"] == self._branches.tips.trunk_tips else set()

    def is_unknown(self, key: str) -> bool:
        return key not in self.yes and key not in self._no

    def settle(self, tests: Mapping[str, Callable[[], bool]]) -> None:
        """Run the tests whose answers are not known. What has been found is kept even if time runs out."""
        if not (unknown := list(filter(self.is_unknown, tests))):
            return
        try:
            for key in unknown:
                (self.yes if tests[key]() else self._no).add(key)
        finally:
            kept = {"yes": list(self.yes), "no": list(self._no), "tips": self._branches.tips.trunk_tips}
            write_cache(self._branches.checkout, self._name, kept)
