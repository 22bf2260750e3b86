"""Noticing an edit to something that `generate` owns."""

import json
from typing import Literal

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.layer.markers import find_block, marker_in
from majordomus.layer.paths import RECORD
from majordomus.providers.events import Edit


def generated_part(root: str, path: str, edit: Edit) -> Literal["generated file", "generated block"] | None:
    try:
        if f'["file", {json.dumps(path)},'.encode() in (read_bytes(f"{root}/{RECORD}") or b""):
            return "generated file"
        if path.lower().endswith((".md", ".envrc", ".toml")) and _touches_block(root, path, edit):
            return "generated block"
    except Refusal:
        pass  # Too large, or its markers are broken: `generate` will say so.
    return None


def _touches_block(root: str, path: str, edit: Edit) -> bool:
    text = (read_bytes(f"{root}/{path}") or b"").decode(errors="replace")
    if not (span := find_block(text, path)):
        return False
    if edit.content is not None:
        return "".join(span.body.split()) not in "".join(edit.content.split())
    outside = text[: span.start] + text[span.end :]
    lines = [line.strip() for line in edit.replaced.split("\n") if line.strip() and not marker_in(line)]
    return any(line in span.body and line not in outside for line in lines)
