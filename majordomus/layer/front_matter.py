"""Markdown with optional front matter."""

import re
from typing import TYPE_CHECKING, Any

from majordomus.errors import Refusal
from majordomus.layer.flat_yaml import Flat, read_flat
from majordomus.layer.loose_yaml import strict_yaml

if TYPE_CHECKING:
    from majordomus.layer.documents import Document

_FRONT_MATTER = r"\s*---[ \t]*\n(.*?)(?<![^\n])---[ \t]*(?:\n|\Z)"


class Page:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        found = re.match(_FRONT_MATTER, text, re.DOTALL)
        if not found and re.match(r"---[ \t]*\n[\w-]+:", text):
            raise Refusal(f"{name}:1: the front matter is not closed; end it with a line of ---")
        self.front, self.body = (found[1], text[found.end() :]) if found else ("", text)
        self._front_line = text.count("\n", 0, found.start(1)) + 1 if found else 1
        self.lines_before_body = text.count("\n", 0, len(text) - len(self.body))

    def header(self) -> "Document":
        from majordomus.layer.documents import Document  # It loads yaml, which the wrapper does without.

        return Document(strict_yaml(self.front), self.name, self._front_line)

    def flat_fields(self) -> Flat | None:
        """The front matter, if it is so plain that it needs no parser."""
        return read_flat(strict_yaml(self.front))

    def fields(self) -> dict[str, Any]:
        """The front matter, whatever its keys."""
        flat = self.flat_fields()
        return self.header().as_type(dict[str, Any]) if flat is None else flat
