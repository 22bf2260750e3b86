"""The state as a session on some branch would see it, whether or not a checkout has that branch."""

import functools
from typing import NamedTuple

from majordomus.git.branches import Mark
from majordomus.git.checkout import DETACHED, UNBORN, Checkout, checkout_at
from majordomus.git.worktrees import list_worktrees
from majordomus.workspace import Workspace


class Place(NamedTuple):
    """`worktree` is None for a branch that no checkout has."""

    branch: str
    worktree: str | None


class _Snapshot(Checkout):
    """A checkout as if it stood at that commit. Equal ones share the labels that git has been asked for."""

    def __init__(self, checkout: Checkout, branch: str, head: str) -> None:
        super().__init__(checkout.root, checkout.git_dir)
        self._ref, self.head = head if branch == DETACHED else f"refs/heads/{branch}", head

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Snapshot) and (self.root, self.position()) == (other.root, other.position())

    def __hash__(self) -> int:
        return hash((self.root, self.position()))


class Places:
    """It asks git for the checkouts and the branches once, however many are looked at."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.seen_from = functools.cache(self._seen_from)

    @functools.cached_property
    def all(self) -> list[Place]:
        """The checkouts, and then the other local branches."""
        found = (checkout_at(one.path) for one in list_worktrees(self._space.checkout) if not one.bare)
        checked_out = [Place(one.branch, one.root) for one in found if one]
        taken = {place.branch for place in checked_out}
        return [*checked_out, *(Place(name, None) for name in self._space.branches.tips.local if name not in taken)]

    def of(self, mark: Mark) -> Place | None:
        """Where a record belongs: the checkout that it was left in, or else wherever its branch is now."""
        left_in = checkout_at(mark.worktree) if mark.worktree else None
        if left_in and left_in.common_dir == self._space.checkout.common_dir:
            place = Place(left_in.branch, left_in.root)
            if self.seen_from(place).branches.is_here(mark):
                return place
        name = self._space.branches.name_now(mark)
        return next((place for place in self.all if place.branch == name != DETACHED), None)

    def _seen_from(self, place: Place) -> Workspace:
        space, tips = self._space, self._space.branches.tips
        if checkout := checkout_at(place.worktree) if place.worktree else None:
            there = space.at(_Snapshot(checkout, *checkout.position()))
        else:
            there = space.at(_Snapshot(space.checkout, place.branch, tips.local.get(place.branch, UNBORN)))
        there.branches.tips = tips
        return there
