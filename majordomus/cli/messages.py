"""Telling an agent something."""

import click

from majordomus.capabilities import messages
from majordomus.cli.calling import call
from majordomus.cli.common import Command, formats, show
from majordomus.errors import Refusal
from majordomus.views.message_lists import print_sent


@click.command(
    cls=Command,
    epilog='majordomus tell codex:9f00f9 "Keep the old route"\nmajordomus tell --task 3 "Use the new client"\n'
    'majordomus tell --all "The trunk is frozen until noon"',
)
@click.argument("words", nargs=-1, metavar="[PEER] TEXT")
@click.option("--task", default=0, metavar="ID", help="For whoever has this task, or takes it next.")
@click.option("--all", "everyone", is_flag=True, help="For every agent that is attached.")
@formats
def tell(words: tuple[str, ...], task: int, everyone: bool) -> None:
    """Send an agent a message. A person's wakes one that is idle."""
    if len(words) != (1 if task or everyone else 2):
        raise Refusal('give one of PEER, --task ID and --all, and then the text in quotes: `tell --all "TEXT"`')
    show(messages.tell(call(), words[-1], "".join(words[:-1]), task, everyone), print_sent)
