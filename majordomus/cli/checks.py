"""Checking work."""

import click

from majordomus.capabilities import checks
from majordomus.cli.calling import call
from majordomus.cli.common import Command, exit_with, formats, show
from majordomus.views import terminal


@click.command(cls=Command, epilog="majordomus check --overlap")
@click.option("--overlap", is_flag=True, help="Also compare what the worktrees have really changed.")
@formats
def check(overlap: bool) -> None:
    """Check your changes against the scope, questions and rules."""
    show(result := checks.check(call(), overlap), terminal.findings)
    exit_with(result["passed"])
