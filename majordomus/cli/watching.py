"""`peers --watch`: the board, drawn again as it changes."""

import os
import time
from collections.abc import Callable

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from majordomus.errors import Refusal
from majordomus.text import printable
from majordomus.views import json_types
from majordomus.views.alerts import alert, needs
from majordomus.views.board_text import Line, board_lines

_LEAST_SECONDS, _MOST_SECONDS = 1, 3
_REST = 10  # Rest this many times as long as reading the board took, to spare git in a large repository.


def watch(look: Callable[[], json_types.Board]) -> None:
    """Redraw the board until interrupted. It rings only for needs that arise after it starts."""
    console = Console()
    if not console.is_terminal:
        raise Refusal("--watch needs a terminal; in a script, call `majordomus peers --format json`")
    known = needs(look())
    with Live(console=console, screen=True, auto_refresh=False) as live:
        while True:
            began = time.monotonic()
            try:
                board = look()
            except Refusal as problem:  # A locked database, or a busy git, passes.
                live.update(_drawn([Line(str(problem), "yellow")], console.height), refresh=True)
            else:
                live.update(_drawn(list(board_lines(board)), console.height), refresh=True)
                wanted = needs(board)
                if new := [text for key, text in wanted.items() if key not in known]:
                    print(alert(", ".join(new), os.environ), end="", file=console.file, flush=True)
                known = wanted
            time.sleep(min(_MOST_SECONDS, max(_LEAST_SECONDS, _REST * (time.monotonic() - began))))


def _drawn(lines: list[Line], height: int) -> Group:
    shown = lines[: max(1, height - 2)]
    hidden = f"{len(lines) - len(shown)} more lines: `majordomus peers` prints all. " if shown != lines else ""
    footer = Line(f"{hidden}It rings when an agent needs you. Ctrl-C ends it.", "dim")
    texts = (
        Text(printable(line.text), line.style or "", no_wrap=True, overflow="ellipsis")
        for line in (*shown, Line(""), footer)
    )
    return Group(*texts)
