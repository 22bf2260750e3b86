"""Bringing a done task to the trunk."""

import click

from majordomus.capabilities import landing
from majordomus.cli.calling import call
from majordomus.cli.common import Command, exit_with, formats, show
from majordomus.views import json_types, terminal
from majordomus.views.terminal import say


@click.command(cls=Command, epilog="majordomus land 3")
@click.argument("id", type=click.IntRange(1, 2**63 - 1), required=False)
@formats
def land(id: int | None) -> None:
    """Bring a done task to the local trunk, verified.

    It merges the trunk into the task's branch, runs the policy's verification on the result, and fast-forwards the
    trunk. It never pushes. After a conflict or a failure, git is as it was and the task is open again.
    """

    def as_text(result: json_types.Finished) -> None:
        terminal.findings(result)
        number = result["task"]["id"]
        reopened = f"is open again; `majordomus announce --task {number}` takes it"
        say(f"Task {number} {'has landed' if result['passed'] else reopened}.")

    result = landing.land(call(), id or 0, lambda: say("Waiting for another landing to end.", err=True))
    show(result, as_text)
    exit_with(result["passed"])
