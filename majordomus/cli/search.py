"""Searching what has happened."""

import click

from majordomus.capabilities import search as searching
from majordomus.cli.calling import call
from majordomus.cli.common import Command, formats, show
from majordomus.state.search_schema import KINDS, Kind
from majordomus.views.search_results import print_results


@click.command(
    cls=Command,
    epilog="majordomus search refund rounding\nmajordomus search src/billing.py --kind handover\n"
    "majordomus search -- --no-verify",
)
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--kind", type=click.Choice(KINDS), help="Only records of this kind.")
@click.option("--page", type=click.IntRange(1), default=1, metavar="N", help="Older ones; a page has ten.")
@formats
def search(words: tuple[str, ...], kind: Kind | None, page: int) -> None:
    """Find sessions, tasks, handovers, decisions and questions."""
    show(searching.search(call(), " ".join(words), kind, page), print_results)
