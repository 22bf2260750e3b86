"""The change planned for one file."""

import json

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.generate.record import Line
from majordomus.text import printable

_MOST_DIFF_LINES = 10_000  # The time to compare grows with the square of the lines.


class Conflict(Refusal):
    """The user's work is in the way. `--force` overrides it, and keeps a copy."""


class Change(Struct):
    path: str
    before: bytes | None
    after: bytes | None
    lines: list[Line] = []  # What the record will say of this file.
    executable: bool = False
    shared: bool = False  # The user's own content lives in it too.
    sources: tuple[str, ...] = ()  # What it is a copy of, which it may not be more readable than.
    other_names: list[str] = []  # Its hard links.
    conflict: Conflict | None = None
    keeps_copy: bool = False
    can_go_back: bool = False  # The conflict is an edit to a rule, command, skill or server whose source stands still.

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    def hand_edit(self, source: str, found: bytes, wanted: bytes) -> None:
        remedy = f"move the change to {source}, or use --force, which keeps a copy"
        self.conflict = Conflict(f"{self.path}: edited by hand; {remedy}", diff(self.path, wanted, found))


def diff(path: str, old: bytes | None, new: bytes | None, old_name: str = "") -> str:
    import difflib  # It is slow to load, and most runs show no difference.

    if b"\0" in (old or b"") + (new or b""):
        return f"Binary file {path} differs"
    before, after = [(side or b"").decode("utf-8-sig", "replace").splitlines() for side in (old, new)]
    if len(before) + len(after) > _MOST_DIFF_LINES:
        return f"{path} differs; it is too long to compare here"
    return printable("\n".join(difflib.unified_diff(before, after, f"a/{old_name or path}", f"b/{path}", lineterm="")))


def json_for_diff(value: object) -> bytes:
    return json.dumps(value, indent=2).encode()
