"""Aligned, coloured text. Nothing that an agent wrote reaches the terminal with its escapes."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TextIO

from majordomus.text import one_line, printable

if TYPE_CHECKING:
    from majordomus.views.json_types import Findings

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_COLOURS = {
    **dict.fromkeys(("passed", "proven", "create", "copied", "merged", "ready", "landed"), "green"),
    **dict.fromkeys(("warning", "stale", "update", "left", "outdated", "not_run", "open", "paused"), "yellow"),
    **dict.fromkeys(("failed", "failing", "dangling", "delete", "blocked", "lost"), "red"),
    **dict.fromkeys(("active", "done", "running"), "cyan"),
    **dict.fromkeys(("waiting", "dropped", "cancelled"), "dim"),
}


def say(text: str = "", *, colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    print(_styled(printable(text), "bold" if bold else colour, stream), file=stream, flush=True)


def table(rows: Iterable[Sequence[object]], headings: Sequence[str] = (), indent: str = "") -> None:
    """A first cell that is a known status word gets its colour."""
    cells = [[one_line(str(cell), 2000) for cell in row] for row in ([headings, *rows] if headings else rows)]
    widths = [max(len(cell) for cell in column) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        padded[0] = _styled(padded[0], _COLOURS.get(row[0]), sys.stdout)
        print(_styled((indent + "  ".join(padded)).rstrip(), "dim" if headings and not number else None, sys.stdout))
    sys.stdout.flush()


def findings(result: "Findings") -> None:
    table((finding["status"], finding["check"], finding["message"]) for finding in result["findings"])


def _styled(text: str, style: str | None, stream: TextIO) -> str:
    wanted = style and not os.environ.get("NO_COLOR") and stream.isatty()
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and wanted else text
