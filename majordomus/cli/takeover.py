"""Taking over from an agent that cannot go on."""

import click

from majordomus.capabilities import takeover as capabilities
from majordomus.cli.calling import call
from majordomus.cli.common import Command, formats, show
from majordomus.views.note_lists import print_handovers
from majordomus.views.takeover_text import TakenOver, closing_lines, opening_lines
from majordomus.views.terminal import say


@click.command(cls=Command, epilog="majordomus takeover\nmajordomus takeover claude-code:c7446e56")
@click.argument("peer", required=False)
@formats
def takeover(peer: str | None) -> None:
    """Hand a stalled, stuck or gone agent's work to the next.

    It frees the task, and writes a handover from the agent's transcript: what you asked for, its to-do list and its
    last words. That handover is never published. With no PEER, it means the one agent that has stopped.
    """

    def as_text(result: TakenOver) -> None:
        say("\n".join(opening_lines(result)) + "\n")
        print_handovers({"handovers": [result["handover"]]})
        say("\n" + "\n".join(closing_lines(result)))

    show(capabilities.takeover(call(), peer or ""), as_text)
