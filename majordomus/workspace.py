"""One checkout, its policy and the repository's state, for the length of one call."""

from __future__ import annotations

import time

from majordomus.errors import Refusal
from majordomus.globs import anywhere, covers
from majordomus.state.database import Database
from majordomus.text import legible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.git.checkout import Checkout
    from majordomus.layer.settings import Settings


class Workspace:
    def __init__(self, checkout: Checkout, settings: Settings, patience: float = 15) -> None:
        self.checkout, self.root, self.settings = checkout, checkout.root, settings
        if legible(self.root) != self.root:
            raise Refusal(f"{legible(self.root)}: the folder's name is not UTF-8; rename it")
        self.db = Database(checkout.state_dir, patience)
        self.now = time.time()
        self.known_alive: dict[str, bool | None] = {}

    def age(self, when: float) -> int:
        return max(0, int(self.now - when))

    def ignores(self, path: str) -> bool:
        return any(covers(anywhere(pattern), path) for pattern in self.settings.ignore)
