"""Markdown with optional front matter."""

from __future__ import annotations

import json
import re

from majordomus.errors import Refusal
from majordomus.globs import split_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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

    def header(self) -> Document:
        from majordomus.layer.documents import Document

        return Document("\n".join(map(_as_yaml, self.front.split("\n"))), self.name, self._front_line)

    def fields(self) -> dict[str, Any]:
        """The front matter, whatever its keys."""
        from typing import Any

        return self.header().as_type(dict[str, Any])


def _as_yaml(line: str) -> str:
    """Quote what the agents' own files leave bare, though YAML forbids it: `*.sql`, `Use when: x`."""
    key, _, value = line.partition(":")
    value = value.strip()
    if key in ("paths", "globs", "applyTo") and value[:1] not in "\"'|>#":
        value = value.partition(" #")[0].strip()
        if not value.startswith("["):
            return f"{key}: {_string(value)}"
        if value.endswith("]") and not any(quote in value for quote in "\"'"):
            return f"{key}: [{', '.join(map(_string, split_list(value[1:-1])))}]"
    elif key in ("description", "title", "statement", "argument-hint") and value[:1] not in "\"'|>":
        if ": " in value + " " or value[0] in "[{*`@&!%":
            return f"{key}: {_string(value)}"
    elif line.lstrip().startswith(("- *", "- {")):
        indent, _, glob = line.partition("- ")
        return f"{indent}- {_string(glob.partition(' #')[0].strip())}"
    return line


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
