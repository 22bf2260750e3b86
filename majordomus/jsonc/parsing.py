"""Parsing JSON with comments into values that know their place in the text."""

import functools
import json
import re
from collections.abc import Callable
from typing import Any

from majordomus.errors import Refusal

MOST_DEPTH = 64
_GAP = re.compile(r"(?:[ \t\r\n\ufeff]+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


class Node:
    """A value and its span. For a member of an object, `first` is where its key starts."""

    def __init__(self, value: Any, start: int, end: int, find_children: Callable[[], list["Node"]] = list) -> None:
        self.value, self.start, self.end, self._find_children = value, start, end, find_children
        self.first, self.key = start, ""
        self.comma: int | None = None

    @functools.cached_property
    def children(self) -> list["Node"]:
        return self._find_children()

    def member(self, key: str) -> "Node | None":
        # Of two equal keys the last one counts, as in JSON.parse.
        members = reversed(self.children) if isinstance(self.value, dict) else ()
        return next((child for child in members if child.key == key), None)


class Parser:
    """Most files are plain JSON. Then `json` reads them, and places are found only where they are asked for."""

    def __init__(self, text: str, name: str, dialect: str) -> None:
        self._text, self._name, self._dialect = text, name, dialect
        self._is_plain = False

    def root(self) -> Node:
        self._is_plain = _is_plain(self._text)
        node = self._value(self._skip(0), 0)
        if (end := self._skip(node.end)) < len(self._text):
            raise self._unexpected(end, "the end of the file")
        return node

    def refusal(self, position: int, cause: str) -> Refusal:
        return Refusal(f"{self._name}:{self._text.count(chr(10), 0, position) + 1}: {cause}")

    def _value(self, start: int, depth: int) -> Node:
        if not self._text.startswith(("{", "["), start):
            value, end = self._decode(start)
            return Node(value, start, end)
        if self._is_plain:
            value, end = self._decode(start)
            return Node(value, start, end, lambda: self._children(start, depth)[0])
        children, end = self._children(start, depth)
        is_list = self._text[start] == "["
        value = [child.value for child in children] if is_list else {child.key: child.value for child in children}
        return Node(value, start, end, lambda: children)

    def _decode(self, start: int) -> tuple[Any, int]:
        try:
            return _DECODER.raw_decode(self._text, start)
        except ValueError:
            raise self._unexpected(start, "a value") from None

    def _children(self, start: int, depth: int) -> tuple[list[Node], int]:
        """Those of the object or list that starts here, and its end."""
        if depth >= MOST_DEPTH:
            raise self.refusal(start, f"nested deeper than the limit of {MOST_DEPTH}; flatten it")
        text, children, position = self._text, [], self._skip(start + 1)
        close, read = ("}", self._member) if text[start] == "{" else ("]", self._value)
        while not text.startswith(close, position):
            children.append(child := read(position, depth + 1))
            position = self._skip(child.end)
            if text.startswith(",", position):
                child.comma, position = position, self._skip(position + 1)
                if text.startswith(close, position) and self._dialect != "lenient":
                    raise self.refusal(child.comma, "not valid JSON: a trailing comma; take it out")
            elif not text.startswith(close, position):
                raise self._unexpected(position, f"',' or '{close}'")
        return children, position + 1

    def _member(self, start: int, depth: int) -> Node:
        if not self._text.startswith('"', start):
            raise self._unexpected(start, "a key in double quotes")
        key, end = self._decode(start)
        if not self._text.startswith(":", colon := self._skip(end)):
            raise self._unexpected(colon, "':'")
        node = self._value(self._skip(colon + 1), depth)
        node.first, node.key = start, key
        return node

    def _skip(self, position: int) -> int:
        gap = _GAP.match(self._text, position)
        assert gap
        if self._dialect == "json" and "/" in gap[0]:
            cause = "a comment, which makes the agent ignore this whole file; take it out"
            raise self.refusal(position + gap[0].index("/"), cause)
        return gap.end()

    def _unexpected(self, position: int, wanted: str) -> Refusal:
        return self.refusal(position, f"not valid JSON: expected {wanted}; mend the file")


def _is_plain(text: str) -> bool:
    """Whether it is JSON with nothing added, and within the limit of depth."""
    try:
        level = [_DECODER.decode(text)]
    except (ValueError, RecursionError):
        return False
    for _ in range(MOST_DEPTH + 1):
        containers = [one.values() if type(one) is dict else one for one in level if type(one) in (dict, list)]
        if not containers:
            return True
        level = [value for container in containers for value in container]
    return False
