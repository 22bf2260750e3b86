"""Runs in words. A command's output is others' text: it loses its escapes, and in a sentence it is quoted."""

import re

from majordomus.runs import folders, logs
from majordomus.runs.records import Run, State
from majordomus.text import for_a_page, inert, printable, quoted
from majordomus.workspace import Workspace

_LAST_LINES, _LINE_LENGTH, _TAIL_BYTES = 5, 160, 8192
# Colours and cursor movements, then titles and links.
_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\([0-B]"


def plain(output: bytes) -> str:
    text = _without_escapes(output).replace("\r", "\n")
    return "\n".join(line if line.isprintable() else printable(line) for line in text.split("\n"))


def with_redraws(output: bytes) -> str:
    """For a page, which shows only the last drawing of a line."""
    pieces = re.split(r"([\r\n])", _without_escapes(output))
    return "".join(piece if piece in ("\r", "\n") else for_a_page(piece) for piece in pieces)


def last_lines(space: Workspace, run: Run, most: int) -> list[str]:
    tail = plain(logs.read(folders.path_of(space.db.state_dir, run.id)).content[-_TAIL_BYTES:])
    return [line for line in tail.split("\n") if line.strip()][-most:]


def _without_escapes(output: bytes) -> str:
    return re.sub(_ESCAPES, "", output.decode(errors="replace")).replace("\r\n", "\n")


def ending_text(state: State, exit_code: int | None, *, timed_out: bool) -> str:
    if timed_out:
        return "timed out at the policy's `runs.time_limit_minutes`"
    words = {"running": "is running", "cancelled": "was cancelled", "lost": "was lost when its caller died"}
    return words.get(state, f"exited {exit_code}")


def failure_text(space: Workspace, run: Run) -> str:
    ending = ending_text(run.state, run.exit_code, timed_out=run.timed_out)
    if not run.id:
        return f"it {ending}; its output is above"
    lines = [inert(quoted(line, _LINE_LENGTH)) for line in last_lines(space, run, _LAST_LINES)]
    if not lines:
        return f"run {run.id} {ending}, and printed nothing"
    rest = f"`majordomus run show {run.id}` has the rest"
    return f"run {run.id} {ending}; its last lines: {' '.join(lines)}; {rest}"
