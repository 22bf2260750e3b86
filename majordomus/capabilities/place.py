"""The folder in which an operation is called, and its door: the interface through which the call came."""

import functools
from typing import Literal

from majordomus.git.checkout import Checkout, find_checkout

Door = Literal["cli", "http", "mcp", "hook", "server"]  # The last is the server's own watch.


class Place:
    def __init__(self, folder: str, door: Door) -> None:
        self.folder, self.door = folder, door

    @functools.cached_property
    def checkout(self) -> Checkout:
        return find_checkout(self.folder)

    def prepare(self, *, writes: bool) -> None:
        """Called before each operation."""
