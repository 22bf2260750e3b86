"""The placeholders in a slash command's text, and translating them from one agent's spelling to another's."""

import re
from collections.abc import Callable
from typing import Literal

from majordomus.errors import Refusal
from majordomus.providers.parts import Syntax
from majordomus.text import one_line

# What a path names: a file that all may be given, one that is ignored or outside, or nothing.
FileKind = Callable[[str], Literal["shared", "private", "absent"]]
_Piece = tuple[str, str, str]  # (kind, value, as it was written)

PATH = r"[\w./~-]*[\w/]"
_ARGUMENTS_INSIDE = re.compile(r"\$ARGUMENTS|\$\d|\{\{args\}\}")

CLAUDE_SYNTAX = Syntax(
    patterns={
        "escaped": r"\\(\$(?:\d|ARGUMENTS))",
        "shell": r"(?<!\S)!`([^`]+)`",
        "position": r"\$(\d+)(?!\w)",
        "other": r"(```!|\$\{CLAUDE_\w+\}|\$ARGUMENTS\[\d+\])",
        "arguments": r"(\$ARGUMENTS)",
        "file": rf"(?<!\S)@({PATH})",
    },
    spellings={"shell": "!`%s`", "position": "$%s", "arguments": "$ARGUMENTS", "file": "@%s"},
    escapes={"position": "\\%s", "arguments": "\\%s", "file": "`%s`"},
)


def translate(text: str, source: Syntax, target: Syntax, file_kind: FileKind, *, may_run: bool = False) -> str:
    """A Refusal says what `target` cannot be told. With `may_run`, it may run a command without asking."""
    if source is target:
        return text
    written, meant = [], []
    for kind, value, spelt in _pieces(text, source, file_kind):
        if kind == "text" or (kind == "file" and file_kind(value) == "private"):
            written.append(_as_plain(value if kind == "text" else spelt, target, file_kind))
            continue
        if kind not in target.spellings or (kind == "shell" and _ARGUMENTS_INSIDE.search(value)):
            raise Refusal(f"it has no form for {one_line(spelt)}")
        if kind == "shell" and target.runs_unasked and not may_run:
            raise Refusal(f"it would run {one_line(spelt)} without asking")
        if kind == "position":
            value = str(int(value) - source.first_position + target.first_position)
        written.append(target.spellings[kind].replace("%s", value))
        meant.append((kind, value, spelt))
    result = "".join(written)
    # Pieces can join up into a placeholder, and a value can hold what ends one.
    read = [piece for piece in _pieces(result, target, file_kind) if piece[0] != "text"]
    if [_meaning(piece) for piece in read] != [_meaning(piece) for piece in meant]:
        raise Refusal(f"it would misread {one_line((meant or read)[0][2])}")
    return result


def _meaning(piece: _Piece) -> tuple[str, str]:
    kind, value, _ = piece
    return kind, "" if kind == "arguments" else value


def _as_plain(text: str, syntax: Syntax, file_kind: FileKind) -> str:
    written = []
    for kind, _, spelt in _pieces(text, syntax, file_kind):
        if kind != "text" and kind not in syntax.escapes:
            raise Refusal(f"it would not take {one_line(spelt)} as plain text")
        written.append(syntax.escapes.get(kind, "%s").replace("%s", spelt))
    return "".join(written)


def _pieces(text: str, syntax: Syntax, file_kind: FileKind) -> list[_Piece]:
    kinds = list(syntax.patterns)
    pieces: list[_Piece] = []
    end = 0
    for found in re.finditer("|".join(syntax.patterns.values()), text):
        group = found.lastindex or 1
        kind, value = kinds[group - 1], found[group]
        if kind == "file" and file_kind(value) == "absent":
            if not syntax.reports_absent_files:
                continue
            kind = "other"
        before = text[end : found.start()]
        pieces += [("text", before, before), ("text" if kind == "escaped" else kind, value, found[0])]
        end = found.end()
    return [*pieces, ("text", text[end:], text[end:])]
