"""Finishing work."""

from typing import Literal, get_args

import click

from majordomus.capabilities import checks, tasks
from majordomus.cli.calling import call
from majordomus.cli.common import Command, exit_with, formats, show
from majordomus.views import json_types, terminal
from majordomus.views.terminal import say

Outcome = Literal["completed", "partial", "blocked", "abandoned"]


@click.command(cls=Command, epilog="majordomus finish --outcome completed")
@click.option("--outcome", required=True, type=click.Choice(get_args(Outcome)), help="How it ended.")
@click.option("--task", default=0, metavar="ID", help="By default, your own.")
@formats
def finish(outcome: Outcome, task: int) -> None:
    """End your task, and release its claim.

    `completed` needs the scope kept, no open question, and the rules' checks and the policy's verification
    passing. A goal also needs its children closed and its guarantees proven.
    The other outcomes need only a handover. A refusal changes nothing.
    """

    def as_text(result: json_types.Finished) -> None:
        terminal.findings(result)
        state = (
            f"ended {outcome}, and its claim is released; it is {result['task']['state']}"
            if result["passed"]
            else "stays open"
        )
        say(f"Task {result['task']['id']} {state}.")

    result = checks.complete(call(), task) if outcome == "completed" else tasks.finish(call(), outcome, task)
    show(result, as_text)
    exit_with(result["passed"])
