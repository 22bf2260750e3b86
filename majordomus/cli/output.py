"""Aligned, coloured text. Nothing that an agent wrote reaches the terminal with its escapes."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

from majordomus.text import one_line, printable

if TYPE_CHECKING:
    from majordomus.work.shapes import Findings

_COLOURS = {
    **dict.fromkeys(("passed", "proven", "create", "copied", "merged", "ready"), "green"),
    **dict.fromkeys(("warning", "stale", "update", "left", "outdated", "not_run", "open"), "yellow"),
    **dict.fromkeys(("failed", "failing", "dangling", "delete"), "red"),
}


def say(text: str = "", *, colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    _echo(click.style(printable(text), fg=colour, bold=bold or None) if colour or bold else printable(text), err)


def table(rows: Iterable[Sequence[object]], headings: Sequence[str] = (), indent: str = "") -> None:
    """A first cell that is a known status word gets its colour."""
    cells = [[one_line(str(cell), 2000) for cell in row] for row in ([headings] * bool(headings) + list(rows))]
    widths = [max(len(cell) for cell in column) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        if row[0] in _COLOURS:
            padded[0] = click.style(padded[0], fg=_COLOURS[row[0]])
        line = (indent + "  ".join(padded)).rstrip()
        _echo(click.style(line, dim=True) if headings and not number else line)


def findings(result: "Findings") -> None:
    table((finding["status"], finding["check"], finding["message"]) for finding in result["findings"])


def tilde(path: str) -> str:
    home = os.path.expanduser("~").rstrip("/")
    return f"~{path[len(home) :]}" if home and path.startswith(f"{home}/") else path


def _echo(text: str, err: bool = False) -> None:
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)
