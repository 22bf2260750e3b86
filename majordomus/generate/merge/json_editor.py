"""Finding, adding and removing entries of a JSON file by slot, so that removing ours gives the same bytes back."""

from collections.abc import Sequence
from typing import Any

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, decode
from majordomus.generate.slots import Slot, keys_text
from majordomus.jsonc.document import Document
from majordomus.jsonc.parsing import Node
from majordomus.providers.parts import Hooks

_WHOLE_FILE = "-"
_BLANK = "\ufeff \t\r\n"


class JsonEditor:
    """Edits one JSON file. An object or list that we added is removed with its last entry.

    One that the user had left empty stays: `was_empty` has the white space that it held, by its keys.
    """

    def __init__(
        self, document: Document, original: bytes, was_empty: dict[str, str], hooks: Hooks | None, *, is_new: bool
    ) -> None:
        self.was_empty = was_empty
        self._document, self._original, self._first_text = document, original, document.text
        self._hooks = hooks
        self._is_new = is_new  # Even the outer braces are ours.

    def find(self, slot: Slot) -> Any:
        """The value in the slot. Hooks that the user has added to our group are left out."""
        if not (chain := self._chain(slot)):
            return None
        node = chain[-1]
        if slot.item and (group := self._group(node)):
            return {**node.value, group.key: [hook for hook in group.value if self._runs(hook, slot.item)]}
        return node.value

    def add(self, slot: Slot, value: object) -> None:
        node, missing = self._document.root, slot.keys
        while missing and (child := node.member(missing[0])):
            node, missing = child, missing[1:]
        if not isinstance(node.value, dict if missing else list):
            cause = f"{node.key or 'the file'} should be {'an object' if missing else 'a list'}; mend it"
            raise self._document.refusal(node.start, cause)
        if not node.children and not self._is_new:
            present = slot.keys[: len(slot.keys) - len(missing)]
            self.was_empty[keys_text(present)] = self._document.text[self._inner_end(node) : node.end - 1]
        if slot.item and missing:
            value = [value]
        for key in reversed(missing[1:]):
            value = {key: value}
        self._document.append(node, missing[0] if missing else None, value)

    def replace(self, slot: Slot, value: object) -> None:
        node = self._chain(slot)[-1]
        if self.find(slot) == node.value:
            self._document.replace(node, value)
        else:
            self.remove(slot)
            self.add(slot, value)

    def remove(self, slot: Slot) -> None:
        *_, container, node = chain = self._chain(slot)
        if slot.item and (group := self._group(node)) and self.find(slot) != node.value:
            self._document.remove(group, next(hook for hook in group.children if self._runs(hook.value, slot.item)))
            return
        self._document.remove(container, node)
        self._tidy([parent.key for parent in chain[1:-1]])

    def content(self) -> bytes | None:
        """None where the file is to go."""
        if self._document.text == self._first_text:
            return self._original
        if self._is_new and not self._document.root.children:
            blank = self.was_empty.get(_WHOLE_FILE)
            return None if blank is None else "".join(c for c in blank if c in _BLANK).encode()
        return self._document.text.encode()

    def _tidy(self, keys: list[str]) -> None:
        """Take away the container at `keys`, and those around it, while they are empty and of our making."""
        chain = self._walk(keys)
        node = chain[-1]
        if node.children:
            return
        if (space := self.was_empty.pop(keys_text(keys), None)) is not None:
            self._document.splice(self._inner_end(node), node.end - 1, "" if space.strip() else space)
        elif not keys:
            self._is_new = "".join(self._document.text.split()) == "{}"
        elif self._inner_end(node) > node.start + 1:  # It holds a comment of the user's.
            self._is_new = False
        else:
            self._document.remove(chain[-2], node)
            self._tidy(keys[:-1])

    def _inner_end(self, node: Node) -> int:
        """Where the white space before its closing bracket starts."""
        return len(self._document.text[: node.end - 1].rstrip())

    def _walk(self, keys: Sequence[str]) -> list[Node]:
        chain = [self._document.root]
        for key in keys:
            if not (child := chain[-1].member(key)):
                return []
            chain.append(child)
        return chain

    def _chain(self, slot: Slot) -> list[Node]:
        """The nodes from the root to the slot's entry; none if it is absent."""
        chain = self._walk(slot.keys)
        if not slot.item or not chain:
            return chain
        elements = chain[-1].children if isinstance(chain[-1].value, list) else []
        return next(([*chain, node] for node in elements if self._is_item(node, slot.item)), [])

    def _is_item(self, node: Node, item: str) -> bool:
        if node.value == item:
            return True
        if self._hooks and self._hooks.group_key:
            group = self._group(node)
            return group is not None and any(self._runs(hook, item) for hook in group.value)
        return self._runs(node.value, item)

    def _group(self, node: Node) -> Node | None:
        """The list of hooks in an entry, where this file's entries have one."""
        group = node.member(self._hooks.group_key) if self._hooks and self._hooks.group_key else None
        return group if group and isinstance(group.value, list) else None

    def _runs(self, hook: object, shim: str) -> bool:
        return self._hooks is not None and isinstance(hook, dict) and shim in str(hook.get(self._hooks.command_key))


def open_json(
    path: str, content: bytes, dialect: str, was_empty: dict[str, str], hooks: Hooks | None, limit: int = MEGABYTE
) -> JsonEditor:
    if len(content) > limit:
        raise Refusal(f"{path}: larger than the limit of {limit // MEGABYTE} MB for a settings file; make it smaller")
    text = decode(content, path)
    if text.strip(_BLANK):
        return JsonEditor(Document(text, path, dialect), content, was_empty, hooks, is_new=False)
    return JsonEditor(Document("{}\n", path, dialect), content, was_empty | {_WHOLE_FILE: text}, hooks, is_new=True)
