"""The board."""

import click

from majordomus.capabilities import board
from majordomus.cli.calling import call
from majordomus.cli.common import Command, formats, show
from majordomus.views.board_text import print_board


@click.command(cls=Command)
@formats
def peers() -> None:
    """Show who works where, on what, and what overlaps."""
    show(board.peers(call()), print_board)
