"""The tracked record of what a marker cannot say. One sorted line per fact, so that it merges.

    file PATH FINGERPRINT        we own the whole file
    block PATH                   it has our block, and is not a place where we always look
    entry PATH SLOT DIGEST       we own this entry of a JSON file; `slots.py` spells SLOT and KEYS
    was-empty PATH KEYS SPACE    the file, or this part of it, was there before us with nothing in it
    no-final-newline PATH        as the user's file was before our block followed it
    adopted PATH OUTPUT          the user's file or entry, imported; it stands for this output
    kept PATH OUTPUT             the user's file, not imported; it stands in the way of this output

A path may have several fingerprints, after a merge or an interrupted run. Each is accepted as ours.
"""

import json
import re
from json.encoder import encode_basestring_ascii

from majordomus.errors import Refusal
from majordomus.files import read_text
from majordomus.git.tree import Tree
from majordomus.guard.overwriting import require_checked_out
from majordomus.layer.paths import LAYER, RECORD

Line = tuple[str, ...]
# Raise it when an earlier release would undo what this one generates: that release then refuses, and says to upgrade.
FORMAT = 2
_WIDTHS = {"file": 3, "block": 2, "entry": 4, "was-empty": 4, "no-final-newline": 2, "adopted": 3, "kept": 3}
_HEADER = "# majordomus record, format"


def kept_file(tree: Tree, path: str) -> str:
    """The real place of a file that we maintain in the layer. As a link, it would have us overwrite another."""
    place = f"{tree.resolve(LAYER)}/{path.removeprefix(f'{LAYER}/')}"
    if tree.resolve(path) != place:
        raise Refusal(f"{path}: a link, where majordomus keeps a file of its own; delete it")
    return place


def load_record(tree: Tree) -> set[Line] | None:
    """None if there is no record."""
    require_checked_out(tree, [place := kept_file(tree, RECORD)])
    if (content := read_text(f"{tree.root}/{place}", name=RECORD)) is None:
        return None
    lines = set()
    for number, text in enumerate(content.split("\n"), 1):
        if (header := re.match(rf"{_HEADER} (\d{{1,9}})", text)) and int(header[1]) > FORMAT:
            raise Refusal(f"{RECORD}:{number}: written by a newer release; upgrade majordomus")
        if not text.strip() or text.startswith("#"):
            continue
        try:
            line = tuple(json.loads(text))
            if len(line) != _WIDTHS[line[0]] or "\0" in "".join(line):
                raise ValueError
        except (ValueError, TypeError, LookupError, RecursionError):
            remedy = "after a merge conflict, keep both sides' lines and delete the markers"
            raise Refusal(f"{RECORD}:{number}: not a line of the record; {remedy}") from None
        lines.add(line)
    return lines


def has_earlier_format(path: str) -> bool:
    content = read_text(path, name=RECORD) or ""
    return any(f"{_HEADER} {earlier}." in content for earlier in range(1, FORMAT))


def record_content(lines: set[Line], newline: bytes) -> bytes | None:
    if not lines:
        return None
    body = "".join(f"[{', '.join(map(encode_basestring_ascii, line))}]\n" for line in sorted(lines))
    text = f"{_HEADER} {FORMAT}. Commit this file; `majordomus generate` maintains it.\n{body}"
    return text.encode().replace(b"\n", newline)
