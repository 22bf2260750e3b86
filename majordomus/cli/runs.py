"""Runs of the repository's commands."""

import time

import click

from majordomus.capabilities import runs
from majordomus.cli.calling import call
from majordomus.cli.common import Group, formats, show, wants_json
from majordomus.text import ago, one_line, tilde
from majordomus.views import json_types
from majordomus.views.run_text import ending_text
from majordomus.views.terminal import say, table

_POLL_SECONDS = 0.1


@click.group(cls=Group)
def run() -> None:
    """Run the policy's commands, and watch or cancel any run."""


@run.command("start", epilog="majordomus run start test")
@click.argument("name")
@formats
def run_start(name: str) -> None:
    """Run one of the policy's `commands`. Exits as it does, or with 1 if it was stopped."""
    result = runs.run_start(call(), name, to_stdout=not wants_json())
    show(result, lambda _: say(_ending(result), err=True))
    click.get_current_context().exit(1 if result["exit_code"] is None else result["exit_code"])


@run.command("list")
@formats
def run_list() -> None:
    """List the latest runs in all checkouts, newest first."""
    show(runs.run_list(call()), _listing)


@run.command("show", epilog="majordomus run show 12 --follow")
@click.argument("number", type=int, metavar="ID")
@click.option("--follow", is_flag=True, help="Go on until it ends.")
@formats
def run_show(number: int, follow: bool) -> None:
    """Print a run's output, and how it ended."""
    watching = call()
    result = runs.run_show(watching, number)
    if not wants_json():
        say(f"$ {one_line(result['command'], 500)}  # in {tilde(result['worktree'])}, by {result['author']}", err=True)
        _print_output(result)
    while follow and result["state"] == "running":
        time.sleep(_POLL_SECONDS)
        result = runs.run_show(watching, number, result["next_offset"])
        if not wants_json():
            _print_output(result)
    if follow and wants_json():
        result = runs.run_show(watching, number)
    show(result, lambda _: say(_ending(result), err=True))


@run.command("cancel", epilog="majordomus run cancel 12")
@click.argument("number", type=int, metavar="ID")
@formats
def run_cancel(number: int) -> None:
    """End a run and every process in its group, whoever started it."""
    show(runs.run_cancel(call(), number), lambda result: say(_ending(result)))


def _ending(one: json_types.Run) -> str:
    subject = f"Run {one['id']}" if one["id"] else "The run, which cannot be recorded here,"
    return f"{subject} {ending_text(one['state'], one['exit_code'], timed_out=one['timed_out'])}."


def _print_output(result: json_types.RunOutput) -> None:
    if result["skipped_bytes"]:
        say(f"[{result['skipped_bytes']:,} bytes are no longer kept]", err=True)
    print(result["output"], end="", flush=True)


def _listing(result: json_types.Runs) -> None:
    if not result["runs"]:
        say("No runs yet. Start one with `majordomus run start NAME`.")
        return
    rows = (
        (
            one["state"],
            one["id"],
            one["name"],
            "timed out" if one["timed_out"] else one["exit_code"] or "",
            one["purpose"],
            ago(one["started_seconds_ago"]),
            one["author"],
            tilde(one["worktree"]),
        )
        for one in result["runs"]
    )
    table(rows, ("state", "id", "name", "exit", "for", "started", "by", "in"))
