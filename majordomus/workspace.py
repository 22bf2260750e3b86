"""One checkout, its policy and the repository's state, for the length of one call."""

import time
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.git.branches import Branches
from majordomus.git.checkout import Checkout
from majordomus.globs import covers_anywhere
from majordomus.layer.settings import Settings
from majordomus.state.database import Database
from majordomus.text import legible


class Workspace(NamedTuple):
    checkout: Checkout
    settings: Settings
    db: Database
    branches: Branches

    @property
    def root(self) -> str:
        return self.checkout.root

    def at(self, checkout: Checkout) -> "Workspace":
        """The same state, seen from another checkout."""
        return self._replace(checkout=checkout, branches=Branches(checkout))

    def ignores(self, path: str) -> bool:
        """Whether the policy says that this file never collides, as lockfiles do not."""
        return covers_anywhere(self.settings.ignore, path)


def open_workspace(checkout: Checkout, settings: Settings, *, read_only: bool, patience: float = 15) -> Workspace:
    if legible(checkout.root) != checkout.root:
        raise Refusal(f"{legible(checkout.root)}: the folder's name is not UTF-8; rename it")
    return Workspace(
        checkout, settings, Database(checkout.state_dir, patience, read_only=read_only), Branches(checkout)
    )


def age(when: float) -> int:
    return max(0, int(time.time() - when))
