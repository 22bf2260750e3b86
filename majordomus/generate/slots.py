"""The place of an entry in a JSON file, and how the record spells it: `key/key`, or `key/key[item]`."""

from collections.abc import Iterable
from typing import NamedTuple


class Slot(NamedTuple):
    """The member at `keys` or, with `item`, the element of the list there that `item` identifies."""

    keys: tuple[str, ...]
    item: str = ""

    def __str__(self) -> str:
        return keys_text(self.keys) + (f"[{self.item}]" if self.item else "")


def keys_text(keys: Iterable[str]) -> str:
    """Escaped as in a JSON pointer, and `[` likewise."""
    return "/".join(key.replace("~", "~0").replace("/", "~1").replace("[", "~2") for key in keys)


def parse_slot(text: str) -> Slot:
    path, _, item = text.partition("[")
    keys = (key.replace("~2", "[").replace("~1", "/").replace("~0", "~") for key in path.split("/"))
    return Slot(tuple(keys), item.removesuffix("]"))
