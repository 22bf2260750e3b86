"""Noticing an edit to something that `generate` owns."""

from __future__ import annotations

import json

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.layer.paths import LAYER, RECORD
from majordomus.text import path_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.providers.events import Edit

_REMEDY = f"make the change under {LAYER}/repo/ and run `majordomus generate`"


def generated_note(root: str, path: str, edit: Edit) -> str | None:
    try:
        if f'["file", {json.dumps(path)},'.encode() in (read_bytes(f"{root}/{RECORD}") or b""):
            return f"{path_text(path)} is generated; {_REMEDY}."
        if path.lower().endswith((".md", ".envrc", ".toml")) and _touches_block(root, path, edit):
            return f"That part of {path_text(path)} is generated; {_REMEDY}, or write outside the markers."
    except Refusal:
        pass  # Too large, or its markers are broken: `generate` will say so.
    return None


def _touches_block(root: str, path: str, edit: Edit) -> bool:
    from majordomus.layer.markers import find_block, marker_in

    text = (read_bytes(f"{root}/{path}") or b"").decode(errors="replace")
    if not (span := find_block(text, path)):
        return False
    if edit.content is not None:
        return "".join(span.body.split()) not in "".join(edit.content.split())
    outside = text[: span.start] + text[span.end :]
    lines = [line.strip() for line in edit.replaced.split("\n") if line.strip() and not marker_in(line)]
    return any(line in span.body and line not in outside for line in lines)
