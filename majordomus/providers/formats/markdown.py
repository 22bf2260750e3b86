"""Markdown with front matter, as rules and commands are written."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from majordomus.providers.parts import Commands, Syntax

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def markdown(header: Sequence[str], marker: str, body: str) -> str:
    """The marker goes below the front matter: above it, Claude Code would ignore `paths`."""
    front = "\n".join(("---", *header, "---\n")) if header else ""
    return front + (f"<!-- {marker} -->\n\n" if marker else "") + f"{body}\n"


def markdown_commands(folder: str, syntax: Syntax, suffix: str = ".md", *, has_front_matter: bool = True) -> Commands:
    def write(header: Mapping[str, Any], body: str, marker: str) -> str:
        return markdown(header_lines(header) if has_front_matter else [], marker, body)

    return Commands(folder, suffix, write, lambda text: text, syntax)


def header_lines(header: Mapping[str, Any]) -> list[str]:
    return [f"{key}: {scalar(value) if isinstance(value, str) else _as_json(value)}" for key, value in header.items()]


def scalar(text: str) -> str:
    """A YAML string: bare where that is safe, since some providers read front matter with no YAML parser."""
    plain = text[:1].isalpha() and " " in text and text == text.strip() and text.isprintable()
    if text in ("true", "false") or (plain and ": " not in f"{text} " and " #" not in text):
        return text
    if (quoted := _as_json(text)).isprintable():
        return quoted
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in quoted)
