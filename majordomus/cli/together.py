"""Working beside other sessions."""

from typing import TYPE_CHECKING, Literal, get_args

import click

from majordomus.cli.common import Command, Group, call, exit_with, formats, show
from majordomus.text import ago, count, listing, quoted, tilde
from majordomus.views import terminal as output
from majordomus.views.terminal import say, table

if TYPE_CHECKING:
    from majordomus.views import json_types as shapes

Outcome = Literal["completed", "partial", "blocked", "abandoned"]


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
@click.option("--task", default=0, metavar="ID", help="Take over this unattended task.")
@formats
def announce(intent: str, scope: tuple[str, ...], task: int) -> None:
    """Say what you will work on, and learn who holds the same paths."""
    from majordomus.capabilities import together
    from majordomus.overlap.pairs import side_text

    def as_text(result: "shapes.Announcement") -> None:
        announced = result["task"]
        say(f"Task {announced['id']}: {quoted(announced['intent'])}; scope {listing(announced['scope'], 20)}.")
        for one in result["overlaps"]:
            say(f"Overlap on {listing([one['one']['path']])}: {side_text(one['other'])}.", colour="yellow")
        if not result["overlaps"]:
            say("Nobody else holds these paths.")

    show(together.announce(call(), intent, scope, task), as_text)


@click.command(cls=Command)
@formats
def peers() -> None:
    """Show who works where, on what, and what overlaps."""
    from majordomus.capabilities import together

    show(together.peers(call()), _board)


@click.command(cls=Command, epilog="majordomus check --overlap")
@click.option("--overlap", is_flag=True, help="Also compare what the worktrees have really changed.")
@formats
def check(overlap: bool) -> None:
    """Check your changes against the scope, questions and rules."""
    from majordomus.checks.task_changes import review

    here = call()
    show(result := review(here.space, here.session, with_overlaps=overlap), output.findings)
    exit_with(result["passed"])


@click.command(cls=Command, epilog="majordomus finish --outcome completed")
@click.option("--outcome", required=True, type=click.Choice(get_args(Outcome)), help="How it ended.")
@click.option("--task", default=0, metavar="ID", help="By default, your own.")
@formats
def finish(outcome: Outcome, task: int) -> None:
    """Close your task, and release its claim.

    `completed` needs the scope kept, no open question, and the rules' checks and the policy's verification
    passing. The other outcomes need only a handover. A refusal changes nothing.
    """
    from majordomus.capabilities import together
    from majordomus.checks import finishing

    def as_text(result: "shapes.Finished") -> None:
        output.findings(result)
        state = f"ended {outcome}, and its claim is released" if result["passed"] else "stays open"
        say(f"Task {result['task']['id']} {state}.")

    here = call()
    if outcome == "completed":  # It runs the repository's commands, so it is no capability.
        result = finishing.finish(here.space, here.session, outcome, task)
    else:
        result = together.finish(here, outcome, task)
    show(result, as_text)
    exit_with(result["passed"])


@click.group(cls=Group, invoke_without_command=True, epilog="majordomus worktree\nmajordomus worktree create refunds")
@formats
@click.pass_context
def worktree(context: click.Context) -> None:
    """List, create and remove checkouts."""
    from majordomus.capabilities import together

    def as_text(result: "shapes.Worktrees") -> None:
        rows = [
            (
                one["branch"],
                "?" if one["ahead"] is None else f"+{one['ahead']} -{one['behind']}",
                "deleted"
                if not one["exists"]
                else {None: "?", 0: "clean"}.get(one["changed"]) or f"{one['changed']} changed",
                ", ".join(one["peers"]) or "-",
                tilde(one["path"]),
            )
            for one in result["worktrees"]
        ]
        table(rows, ("BRANCH", f"FROM {result['trunk']}", "STATE", "PEERS", "PATH"))

    if not context.invoked_subcommand:
        show(together.worktrees(call()), as_text)


@worktree.command("create", epilog='cd "$(majordomus worktree create refunds)"')
@click.argument("branch")
@click.option("--from", "start", metavar="COMMIT", help="Where a new branch starts. By default, here.")
def worktree_create(branch: str, start: str | None) -> None:
    """Make <repo>-wt/BRANCH, ready to enter, and print its path."""
    from majordomus.generate.operations import wired_files
    from majordomus.worktrees.managing import create

    space = call().space
    path, notes = create(space, branch, start, wired_files(space.root))
    click.echo(path)
    for note in notes:
        say(note, err=True)


@worktree.command("remove")
@click.argument("name", metavar="BRANCH_OR_PATH")
@click.option("--force", is_flag=True, help="Delete even what exists only there, and list it.")
def worktree_remove(name: str, force: bool) -> None:
    """Remove a checkout, unless work would be lost. Its branch stays."""
    from majordomus.worktrees.managing import remove

    path, lost = remove(call().space, name, force=force)
    for loss in lost:
        say(f"Deleted {loss.what}{':' if loss.paths else '.'}")
        table(((one,) for one in loss.paths), indent="  ")
    say(f"Removed {tilde(path)}.")


def _board(board: "shapes.Board") -> None:
    from majordomus.overlap.pairs import overlap_text

    present = [peer for peer in board["peers"] if peer["attached"]]
    for peer in present:
        place = f"{peer['branch']}  {tilde(peer['worktree'])}  seen {ago(peer['last_seen_seconds_ago'])}"
        say(f"{peer['name']}{' (you)' * peer['you']}  {place}", bold=True)
        facts = {"intent": quoted(peer["intent"]) if peer["intent"] else "silent: nothing announced"}
        facts |= {"scope": listing(peer["scope"], 10), "edited": listing(peer["edited"], 10)}
        table((fact for fact in facts.items() if fact[1]), indent="  ")
    if not present:
        say("No session is attached.")
    for task in board["tasks"][:20]:
        state = (
            f"on machine {task['origin']}"
            if task["origin"]
            else "unattended" + ", claims expired" * (not task["claims_live"])
        )
        say(
            f"task {task['id']}  {task['branch']}  {state}  seen {ago(task['last_seen_seconds_ago'])}",
            bold=True,
        )
        table([("intent", quoted(task["intent"])), ("scope", listing(task["scope"], 10))], indent="  ")
    if more := board["tasks"][20:]:
        say(f"{count(len(more), 'more task')}; `--format json` lists them.")
    for one in board["overlaps"]:
        say(f"Overlap: {overlap_text(one)}.", colour="yellow")
    if gone := [f"{peer['name']} ({peer['left']})" for peer in board["peers"] if not peer["attached"]]:
        say(f"Detached in the last hour: {', '.join(gone[:5])}{', ...' * (len(gone) > 5)}")
