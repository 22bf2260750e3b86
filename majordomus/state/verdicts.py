"""Slow answers about what a history has, cached until that history moves."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from majordomus.git.branches import Branches
from majordomus.git.checkout import Checkout
from majordomus.state.cache import read_cache, write_cache


class Verdicts:
    """`basis` gives what the answers depend on. With `yes_is_final`, only a no depends on it."""

    def __init__(self, checkout: Checkout, name: str, basis: Callable[[], list[str]], *, yes_is_final: bool) -> None:
        self._checkout, self._name, self._basis, self._yes_is_final = checkout, name, basis, yes_is_final

    @functools.cached_property
    def yes(self) -> set[str]:
        return set(self._kept["yes"]) if self._yes_is_final or self._is_current else set()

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
            kept = {"yes": list(self.yes), "no": list(self._no), "basis": self._basis()}
            write_cache(self._checkout, self._name, kept)

    def holds(self, key: str, test: Callable[[], bool]) -> bool:
        self.settle({key: test})
        return key in self.yes

    @functools.cached_property
    def _kept(self) -> dict[str, Any]:
        return read_cache(self._checkout, self._name) or {"yes": [], "no": [], "basis": None}

    @property
    def _is_current(self) -> bool:
        return bool(self._kept["basis"] == self._basis())

    @functools.cached_property
    def _no(self) -> set[str]:
        return set(self._kept["no"]) if self._is_current else set()


def about_the_trunk(branches: Branches, name: str) -> Verdicts:
    return Verdicts(branches.checkout, name, lambda: branches.tips.trunk_tips, yes_is_final=True)


def about_the_checkout(checkout: Checkout, name: str) -> Verdicts:
    return Verdicts(checkout, name, lambda: list(checkout.position()), yes_is_final=False)
