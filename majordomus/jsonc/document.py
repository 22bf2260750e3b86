"""JSON with comments, parsed with positions so that one entry can change and no other byte does."""

import json
import re
from typing import Any

from majordomus.errors import Refusal

MOST_DEPTH = 64
_GAP = re.compile(r"(?:[ \t\r\n\ufeff]+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*+"|-?\d[\d.eE+-]*|true|false|null')


class Node:
    """A value and its span. For a member of an object, `first` is where its key starts."""

    def __init__(self, start: int) -> None:
        self.first = self.start = self.end = start
        self.key = ""
        self.value: Any = None
        self.children: list[Node] = []
        self.comma: int | None = None

    def member(self, key: str) -> "Node | None":
        # Of two equal keys the last one counts, as in JSON.parse.
        members = reversed(self.children) if isinstance(self.value, dict) else ()
        return next((child for child in members if child.key == key), None)


class Document:
    """`dialect` is "json", "comments", or "lenient" (comments and trailing commas)."""

    def __init__(self, text: str, name: str, dialect: str = "comments") -> None:
        self.name, self.dialect = name, dialect
        self._load(text)

    def refusal(self, position: int, cause: str) -> Refusal:
        return Refusal(f"{self.name}:{self.text.count(chr(10), 0, position) + 1}: {cause}")

    def append(self, container: Node, key: str | None, value: object) -> None:
        """Add a last member or item, laid out as its neighbours are."""
        text, last = self.text, container.children[-1] if container.children else None
        close = container.end - 1
        inline = last is not None and "\n" not in text[container.start : container.children[0].first]
        outer = self._indent_at(container.start)
        indent = self._indent_at(container.children[0].first) if last else outer + self._unit()
        entry = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
        if inline and len(short := self._dump(value, None)) <= 80:
            entry += short
        else:
            entry += self._dump(value, indent)
        gap = " " if inline else self._newline + indent
        # After the last comment, so that it stays beside what it describes.
        at = len(text[:close].rstrip())
        if last and inline:
            at = last.end if last.comma is None else last.comma + 1
        if last is None:
            tail = "" if "\n" in text[at:close] else self._newline + outer
            self._load(text[:at] + gap + entry + tail + text[at:])
        elif last.comma is None:
            self._load(text[: last.end] + "," + text[last.end : at] + gap + entry + text[at:])
        else:
            self._load(text[:at] + gap + entry + "," + text[at:])

    def replace(self, node: Node, value: object) -> None:
        self.splice(node.start, node.end, self._dump(value, self._indent_at(node.first)))

    def remove(self, container: Node, node: Node) -> None:
        """The inverse of `append`. Comments around the entry stay."""
        text = self.text
        start = len(text[: node.first].rstrip())
        after = text[node.end :] if node.comma is None else text[node.end : node.comma] + text[node.comma + 1 :]
        previous = max((one.end for one in container.children if one.end <= start), default=container.start)
        between = text[previous:start].rpartition("\n")[2]  # A `//` before that may be part of a URL.
        if "//" in between and not after.lstrip(" \t").startswith(("\n", "\r")):
            start = node.first  # Joining the lines would comment out what follows.
        before = text[:start]
        if node.comma is None and len(container.children) > 1:
            comma = container.children[-2].comma or 0
            before = before[:comma] + before[comma + 1 :]
        self._load(before + after)

    def splice(self, start: int, end: int, replacement: str) -> None:
        self._load(self.text[:start] + replacement + self.text[end:])

    def _load(self, text: str) -> None:
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.root = self._value(self._skip(0), 0)
        if (end := self._skip(self.root.end)) < len(text):
            raise self._unexpected(end, "the end of the file")

    def _value(self, position: int, depth: int) -> Node:
        node, opening = Node(position), self.text[position : position + 1]
        if opening not in ("{", "["):
            if not (scalar := _SCALAR.match(self.text, position)):
                raise self._unexpected(position, "a value")
            try:
                node.value, node.end = json.loads(scalar[0]), scalar.end()
            except ValueError:
                raise self._unexpected(position, "a value") from None
            return node
        if depth >= MOST_DEPTH:
            raise self.refusal(position, f"nested deeper than the limit of {MOST_DEPTH}; flatten it")
        close = "}" if opening == "{" else "]"
        position = self._skip(position + 1)
        while not self.text.startswith(close, position):
            child = self._member(position, depth + 1) if opening == "{" else self._value(position, depth + 1)
            node.children.append(child)
            position = self._skip(child.end)
            if self.text.startswith(",", position):
                child.comma, position = position, self._skip(position + 1)
                if self.text.startswith(close, position) and self.dialect != "lenient":
                    raise self.refusal(child.comma, "not valid JSON: a trailing comma; take it out")
            elif not self.text.startswith(close, position):
                raise self._unexpected(position, f"',' or '{close}'")
        node.end = position + 1
        values = [child.value for child in node.children]
        node.value = values if opening == "[" else {child.key: child.value for child in node.children}
        return node

    def _member(self, position: int, depth: int) -> Node:
        if not self.text.startswith('"', position):
            raise self._unexpected(position, "a key in double quotes")
        key = self._value(position, depth)
        if not self.text.startswith(":", colon := self._skip(key.end)):
            raise self._unexpected(colon, "':'")
        node = self._value(self._skip(colon + 1), depth)
        node.first, node.key = position, key.value
        return node

    def _skip(self, position: int) -> int:
        gap = _GAP.match(self.text, position)
        assert gap
        if self.dialect == "json" and "/" in gap[0]:
            cause = "a comment, which makes the agent ignore this whole file; take it out"
            raise self.refusal(position + gap[0].index("/"), cause)
        return gap.end()

    def _unexpected(self, position: int, wanted: str) -> Refusal:
        return self.refusal(position, f"not valid JSON: expected {wanted}; mend the file")

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _unit(self) -> str:
        return (self._indent_at(self.root.children[0].first) if self.root.children else "") or "  "

    def _dump(self, value: object, indent: str | None) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=None if indent is None else self._unit())
        return text.replace("\n", self._newline + (indent or ""))
