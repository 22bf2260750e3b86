"""The tracked record of what a marker cannot say. One sorted line per fact, so that it merges.

    file PATH FINGERPRINT        we own the whole file
    block PATH                   it has our block, and is not a place where we always look
    entry PATH SLOT DIGEST       we own this entry of a JSON file
    was-empty PATH KEYS SPACE    the file, or this part of it, was there before us with nothing in it
    no-final-newline PATH        as the user's file was before our block followed it
    adopted PATH OUTPUT          the user's file or entry, imported; it stands for this output
    kept PATH OUTPUT             the user's file, not imported; it stands in the way of this output

A path may have several fingerprints, after a merge or an interrupted run. Each is accepted as ours.
"""

import hashlib
import json
import re
from collections import defaultdict

from majordomus.errors import Refusal
from majordomus.files import read_text
from majordomus.layer.markers import FORMAT
from majordomus.layer.paths import RECORD, confined

Line = tuple[str, ...]
_WIDTHS = {"file": 3, "block": 2, "entry": 4, "was-empty": 4, "no-final-newline": 2, "adopted": 3, "kept": 3}
_HEADER = "# majordomus record, format"


class Record:
    """`lines` are the tracked ones. `earlier` ones, from this clone's history, count as well."""

    def __init__(self, lines: set[Line], earlier: frozenset[Line] = frozenset()) -> None:
        self.lines, self.earlier = lines, earlier
        self._by_path: dict[str, list[Line]] = defaultdict(list)
        for line in sorted(lines | earlier):
            self._by_path[line[1]].append(line)

    def about(self, path: str, *kinds: str) -> list[Line]:
        return [line for line in self._by_path.get(path, ()) if line[0] in kinds]

    def of_kind(self, *kinds: str) -> list[Line]:
        return sorted(line for line in self.lines | self.earlier if line[0] in kinds)


def load_record(root: str) -> Record:
    lines = set()
    for number, text in enumerate((read_text(f"{root}/{confined(root, RECORD)}", name=RECORD) or "").split("\n"), 1):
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
    return Record(lines)


def record_content(lines: set[Line]) -> bytes | None:
    if not lines:
        return None
    body = "".join(json.dumps(line) + "\n" for line in sorted(lines))
    return f"{_HEADER} {FORMAT}. Commit this file; `majordomus generate` maintains it.\n{body}".encode()


def loose_digest(content: bytes) -> str:
    """Blind to white space: what a formatter does is not a hand edit."""
    return _digest(b"".join(content.removeprefix(b"\xef\xbb\xbf").split()))


def fingerprint(on_disk: bytes, wanted: bytes) -> str:
    """The first half recognises the file as ours. The second says when its source has changed."""
    return loose_digest(on_disk) + _digest(wanted.replace(b"\r\n", b"\n"))


def value_digest(value: object) -> str:
    return _digest(json.dumps(value, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
