"""Taking Majordomus out of a repository."""

import click

from majordomus.capabilities import removing
from majordomus.cli.common import Command, force_option, place
from majordomus.views.file_changes import print_changes


@click.command(cls=Command)
@force_option
def remove(force: bool) -> None:
    """Take out all that was generated. Your files and .ai/ stay.

    Where there is a local layer, it takes out only that. One that you have edited is set aside.
    """
    print_changes(removing.remove(place(), force=force), "Nothing generated is here.")
