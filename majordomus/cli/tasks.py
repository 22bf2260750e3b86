"""Announcing a task."""

import click

from majordomus.capabilities import tasks
from majordomus.cli.calling import call
from majordomus.cli.common import Command, folder, formats, show
from majordomus.tasks.scope import with_swallowed_intent
from majordomus.views.task_lists import print_announcement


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
@click.option("--task", default=0, metavar="ID", help="Take this task, which nobody has.")
@click.option("--handover", default=0, metavar="ID", help="Take up this handover, so that finishing settles it.")
@formats
def announce(intent: str, scope: tuple[str, ...], task: int, handover: int) -> None:
    """Say what you will work on, and learn who holds the same paths."""
    show(tasks.announce(call(), *with_swallowed_intent(folder(), intent, scope), task, handover), print_announcement)
