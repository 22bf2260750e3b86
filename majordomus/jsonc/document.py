"""Editing JSON with comments, so that one entry changes and no other byte does."""

import json

from majordomus.errors import Refusal
from majordomus.jsonc.parsing import Node, Parser


class Document:
    """`dialect` is "json", "comments", or "lenient" (comments and trailing commas)."""

    def __init__(self, text: str, name: str, dialect: str = "comments") -> None:
        self.name, self.dialect = name, dialect
        self._load(text)

    def refusal(self, position: int, cause: str) -> Refusal:
        return self._parser.refusal(position, cause)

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
        self._parser = Parser(text, self.name, self.dialect)
        self.root = self._parser.root()

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _unit(self) -> str:
        return (self._indent_at(self.root.children[0].first) if self.root.children else "") or "  "

    def _dump(self, value: object, indent: str | None) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=None if indent is None else self._unit())
        return text.replace("\n", self._newline + (indent or ""))
