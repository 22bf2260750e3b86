"""Changing part of a source's text, and leaving the rest as its author wrote it."""

import difflib
import re
from collections.abc import Mapping
from typing import Any

from majordomus.layer.front_matter import Page
from majordomus.providers.formats.markdown import header_lines

_BOM = "\ufeff"


def saved_like(original: str, text: str) -> str:
    """The clean text with the original's byte order mark and line ends."""
    mark = _BOM if original.startswith(_BOM) else ""
    return mark + (text.replace("\n", "\r\n") if "\r\n" in original else text)


def carry_over(generated: str, edited: str, source: str) -> str | None:
    """The source with what the edit did to the generated text. None if it touched a line that the source lacks."""
    if generated == source:
        return edited
    old, new, lines = generated.split("\n"), edited.split("\n"), source.split("\n")
    blocks = difflib.SequenceMatcher(None, old, lines).get_matching_blocks()
    place = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    for action, start, end, first, last in reversed(difflib.SequenceMatcher(None, old, new).get_opcodes()):
        if action == "equal":
            continue
        if start < end:
            at = place.get(start)
        elif start == len(old):
            at = len(lines)
        else:
            at = place[start - 1] + 1 if start - 1 in place else place.get(start)
        if at is None or any(place.get(line) != at + line - start for line in range(start, end)):
            return None
        lines[at : at + end - start] = new[first:last]
    return "\n".join(lines)


def with_changes(page: Page, keys: Mapping[str, Any], body: str | None) -> str:
    """The page's text with these keys set, or taken out where None, and with this body unless that is None."""
    text = page.body
    if body is not None:
        blank_lines = len(text) - len(text.lstrip("\n"))
        text = f"{text[:blank_lines]}{body}\n"
    front = with_keys(page.front, keys)
    # A body that opens with `---` would be read as front matter, unless an empty one comes first.
    return f"---\n{front}---\n{text}" if front or text.lstrip().startswith("---") else text


def with_keys(mapping: str, keys: Mapping[str, Any], indent: str = "") -> str:
    """`mapping` is whole lines of YAML, with its keys at `indent`. Comments stay."""
    for key, value in keys.items():
        name = rf"""{indent}["']?{re.escape(key)}["']? *:"""
        found = re.search(rf"(?m)^{name}(.*)\n((?:(?:[ \t]*(?:#.*)?\n)*?{indent}[ -].*\n)*)", mapping)
        line = "" if value is None else indent + header_lines({key: value})[0]
        if not found:
            mapping += f"{line}\n" if line else ""
            continue
        remark = re.search(r"""\s#[^"']*$""", found[1])
        is_text = found[1].strip().startswith(("|", ">"))
        comments = [] if is_text else re.findall(r"(?m)^[ \t]*#.*\n", found[2])
        lines = [f"{line}{remark[0] if remark else ''}\n"] if line else []
        mapping = mapping[: found.start()] + "".join([*lines, *comments]) + mapping[found.end() :]
    return mapping
