"""Runs in words. A command's output is others' text: it loses its escapes, and in a sentence it is quoted."""

import re

from majordomus.runs import folders, logs
from majordomus.runs.records import Run
from majordomus.text import inert, printable, quoted
from majordomus.workspace import Workspace

_LAST_LINES, _LINE_LENGTH, _TAIL_BYTES = 5, 160, 8192
# Colours and cursor movements, then titles and links.
_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\([0-B]"


def plain(output: bytes) -> str:
    text = re.sub(_ESCAPES, "", output.decode(errors="replace")).replace("\r\n", "\n").replace("\r", "\n")
    return "\n".join(line if line.isprintable() else printable(line) for line in text.split("\n"))


def ending_text(run: Run) -> str:
    if run.timed_out:
        return "timed out at the policy's `runs.time_limit_minutes`"
    words = {"running": "is running", "cancelled": "was cancelled", "lost": "was lost when its caller died"}
    return words.get(run.state, f"exited {run.exit_code}")


def failure_text(space: Workspace, run: Run) -> str:
    if not run.id:
        return f"it {ending_text(run)}; its output is above"
    tail = plain(logs.read(folders.path_of(space.db.state_dir, run.id)).content[-_TAIL_BYTES:])
    lines = [inert(quoted(line, _LINE_LENGTH)) for line in tail.split("\n") if line.strip()][-_LAST_LINES:]
    if not lines:
        return f"run {run.id} {ending_text(run)}, and printed nothing"
    rest = f"`majordomus run show {run.id}` has the rest"
    return f"run {run.id} {ending_text(run)}; its last lines: {' '.join(lines)}; {rest}"
