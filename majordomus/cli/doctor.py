"""`doctor`."""

import functools

import click

from majordomus.capabilities import doctor as examining
from majordomus.cli.common import Command, exit_with, formats, place, show
from majordomus.cli.resolve import problem_with
from majordomus.views import terminal


@click.command(cls=Command)
@click.option("--repository-only", is_flag=True, help="Skip your own set-up, and run no hook or shell. For CI.")
@formats
@click.pass_context
def doctor(context: click.Context, repository_only: bool) -> None:
    """Check that the wiring works, and say how to mend what does not.

    A fault of the repository exits 1. A gap in your own set-up is a warning.
    """
    resolve = functools.partial(problem_with, context.find_root().command)
    result = examining.doctor(place(), resolve, repository_only=repository_only)
    show(result, terminal.findings)
    exit_with(result["passed"])
