"""The plan."""

import gc
import time
from collections.abc import Callable
from typing import Any, cast

import click

from majordomus.capabilities import plan
from majordomus.cli.calling import call
from majordomus.cli.common import Group, exit_with, folder, formats, show
from majordomus.tasks.scope import with_swallowed_intent
from majordomus.views import json_types
from majordomus.views.task_lists import print_brief, print_task_line, print_tasks
from majordomus.views.terminal import say

_POLL_SECONDS = 0.5
_EMPTY = {"scope": (), "details": "", "after": (), "parent": 0, "proves": ()}
_NUMBER = click.IntRange(1, 2**63 - 1)


def _parts(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--scope", multiple=True, type=click.Path(), metavar="PATH...", help="Files, folders and globs."),
        click.option("--after", multiple=True, type=_NUMBER, metavar="ID", help="A task that must land first."),
        click.option("--parent", type=_NUMBER, metavar="ID", help="The goal that it is a step of."),
        click.option("--proves", multiple=True, metavar="GUARANTEE", help="One that must be proven to complete it."),
        click.option("--details", metavar="TEXT", help="What a stranger needs in order to do it."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group(cls=Group)
def task() -> None:
    """Write a plan down, and take the next task from it."""


@task.command(
    "add",
    variadic="--scope",
    epilog='majordomus task add "Refund model" --scope src/billing\n'
    'majordomus task add "Refund route" --scope src/api --after 1 --details "POST /refunds, idempotent"',
)
@click.argument("intent", default="")
@_parts
@formats
def task_add(intent: str, scope: tuple[str, ...], **parts: Any) -> None:
    """Write a task down. It is ready once all that it comes after has landed."""
    given = {name: value for name, value in parts.items() if value}
    show(plan.task_add(call(), *with_swallowed_intent(folder(), intent, scope), **given), print_task_line)


@task.command("list")
@click.option("--ready", is_flag=True, help="Only those that wait for nothing, and were never begun.")
@click.option("--all", "everything", is_flag=True, help="The landed and dropped ones too.")
@formats
def task_list(ready: bool, everything: bool) -> None:
    """List what is active, what is ready, and what the rest wait for."""
    show(plan.task_list(call(), ready, everything), print_tasks)


@task.command("show")
@click.argument("id", type=_NUMBER)
@formats
def task_show(id: int) -> None:
    """Show a task, with its handover, its questions and the rules for its scope."""
    show(plan.task_show(call(), id), print_brief)


@task.command(
    "edit",
    variadic="--scope",
    epilog="majordomus task edit 4 --after 2 --after 3\nmajordomus task edit 4 --clear after",
)
@click.argument("id", type=_NUMBER)
@click.argument("intent", required=False)
@click.option("--intent", "named_intent", hidden=True)
@_parts
@click.option("--clear", multiple=True, type=click.Choice(list(_EMPTY)), help="Empty this part.")
@formats
def task_edit(id: int, intent: str | None, named_intent: str | None, clear: tuple[str, ...], **parts: Any) -> None:
    """Change a task. Each part that is given replaces the earlier one."""
    given: dict[str, Any] = {name: _EMPTY[name] for name in clear}
    given |= {name: value for name, value in parts.items() if value not in (None, ())}
    show(plan.task_edit(call(), id, named_intent or intent, **given), print_task_line)


@task.command("next", epilog="majordomus task next --wait 600")
@click.option("--wait", default=0.0, type=click.FloatRange(0), metavar="SECONDS", help="Keep trying for this long.")
@formats
def task_next(wait: float) -> None:
    """Take this branch's paused task, else the first ready one that overlaps no active one.

    With none, it says why and exits 1.
    """

    def as_text(found: json_types.NextTask) -> None:
        if found["task"]:
            print_brief(cast(json_types.TaskBrief, found))
        else:
            say(found["reason"] or "")

    deadline = time.monotonic() + wait
    while not (result := plan.task_next(attempt := call()))["task"] and time.monotonic() < deadline:
        attempt.close()
        gc.collect()  # It is turned off for commands, which are expected to be short.
        time.sleep(_POLL_SECONDS)
    show(result, as_text)
    exit_with(result["task"] is not None)


@task.command("release")
@click.argument("id", type=_NUMBER)
@formats
def task_release(id: int) -> None:
    """Pause a task, and free its paths for another session."""
    show(plan.task_release(call(), id), print_task_line)


@task.command("drop")
@click.argument("id", type=_NUMBER)
@formats
def task_drop(id: int) -> None:
    """Give a task up, from any checkout."""
    show(plan.task_drop(call(), id), print_task_line)


@task.command("landed")
@click.argument("id", type=_NUMBER)
@formats
def task_landed(id: int) -> None:
    """Say that a done task has reached the trunk, in a form that git cannot recognise."""
    show(plan.task_landed(call(), id), print_task_line)
