"""Tasks."""

import click

from majordomus.capabilities import tasks
from majordomus.cli.calling import call
from majordomus.cli.common import Command, formats, show
from majordomus.text import listing, quoted
from majordomus.views import json_types
from majordomus.views.overlap_text import side_text
from majordomus.views.terminal import say


@click.command(
    cls=Command,
    variadic="--scope",
    epilog="majordomus announce \"Add refunds\" --scope src/billing 'tests/**/refund*'\nmajordomus announce --task 3",
)
@click.argument("intent", default="")
@click.option(
    "--scope",
    multiple=True,
    type=click.Path(),
    metavar="PATH...",
    help="Files, folders and globs. It replaces the earlier scope.",
)
@click.option("--task", default=0, metavar="ID", help="Take over this unattended task.")
@formats
def announce(intent: str, scope: tuple[str, ...], task: int) -> None:
    """Say what you will work on, and learn who holds the same paths."""

    def as_text(result: json_types.Announcement) -> None:
        announced = result["task"]
        say(f"Task {announced['id']}: {quoted(announced['intent'])}; scope {listing(announced['scope'], 20)}.")
        for one in result["overlaps"]:
            say(f"Overlap on {listing([one['one']['path']])}: {side_text(one['other'])}.", colour="yellow")
        if not result["overlaps"]:
            say("Nobody else holds these paths.")

    show(tasks.announce(call(), intent, scope, task), as_text)
