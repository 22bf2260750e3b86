"""The board."""

import gc
from contextlib import closing, suppress

import click

from majordomus.capabilities import board
from majordomus.cli.calling import call
from majordomus.cli.common import Command, formats, show, wants_json
from majordomus.errors import Refusal
from majordomus.views.board_text import print_board
from majordomus.views.json_types import Board


@click.command(cls=Command)
@click.option("--watch", is_flag=True, help="Keep it on the screen, and ring when an agent starts to need you.")
@formats
def peers(watch: bool) -> None:
    """Show who needs you, who works where, and what overlaps."""
    if not watch:
        show(_look(), print_board)
    elif wants_json():
        raise Refusal("--watch draws for a person; leave it out to get JSON")
    else:
        _watch()


def _look() -> Board:
    with closing(call()) as here:
        return board.peers(here)


def _watch() -> None:
    from majordomus.cli.watching import watch  # It loads rich.

    gc.enable()  # The entry turns it off, for commands that are short-lived.
    with suppress(KeyboardInterrupt):
        watch(_look)
