"""The repository's checkouts. Making one loads `generate` and the runner, so those imports wait."""

import functools
import sys

import click

from majordomus.capabilities import worktrees
from majordomus.cli.calling import call
from majordomus.cli.common import Group, exit_with, formats, show
from majordomus.errors import Refusal, describe
from majordomus.views import worktree_list
from majordomus.views.terminal import say


@click.group(cls=Group, invoke_without_command=True, epilog="majordomus worktree\nmajordomus worktree create refunds")
@formats
@click.pass_context
def worktree(context: click.Context) -> None:
    """List, create and remove checkouts."""
    if not context.invoked_subcommand:
        show(worktrees.worktrees(call()), worktree_list.print_worktrees)


@worktree.command("create", epilog='cd "$(majordomus worktree create refunds --task 3)"')
@click.argument("branch")
@click.option("--from", "start", metavar="COMMIT", help="Where a new branch starts. By default, here.")
@click.option("--task", type=click.IntRange(0, 2**62), metavar="ID", help="Reserve this task, and start at the trunk.")
def worktree_create(branch: str, start: str | None, task: int | None) -> None:
    """Make <repo>-wt/BRANCH, set it up, and print its path."""
    from majordomus.capabilities import new_worktrees
    from majordomus.views import worktree_text

    created = new_worktrees.worktree_create(this := call(), branch, start, task)
    click.echo(created.path)
    for note in worktree_text.creation_notes(created):
        say(note, err=True)
    if not created.is_supervised:
        return
    try:
        problem = new_worktrees.worktree_setup(this, created.path, _ask).problem
    except (Refusal, OSError) as error:
        problem = f"The set-up could not run: {describe(error)}.\n{worktree_text.way_to_repeat(created.path)}"
    if problem:
        say(problem, colour="yellow", err=True)


@worktree.command("setup", epilog="majordomus worktree setup refunds --approve")
@click.argument("name", metavar="[BRANCH_OR_PATH]", required=False)
@click.option("--approve", is_flag=True, help="Approve its commands as they now read. Only a person can.")
def worktree_setup(name: str | None, approve: bool) -> None:
    """Run the policy's set-up in a checkout. By default, this one."""
    from majordomus.capabilities import new_worktrees

    reply = new_worktrees.worktree_setup(call(), name, functools.partial(_ask, has_agreed=approve))
    if reply.problem:
        say(reply.problem, colour="yellow", err=True)
    else:
        say("The set-up passed." if reply.has_commands else "Nothing to run: its policy has no `worktree.setup`.")
    exit_with(not reply.problem)


@worktree.command("remove")
@click.argument("name", metavar="BRANCH_OR_PATH")
@click.option("--force", is_flag=True, help="Delete even what exists only there, and list it.")
def worktree_remove(name: str, force: bool) -> None:
    """Remove a checkout, unless work would be lost. Its branch stays."""
    worktree_list.print_removal(worktrees.worktree_remove(call(), name, force))


@worktree.command("prune")
@click.option("--dry-run", is_flag=True, help="Say what would be removed, and remove nothing.")
def worktree_prune(dry_run: bool) -> None:
    """Remove the checkouts that have landed, and are safe. Their branches stay."""
    landed = worktrees.worktree_prunable(call()) if dry_run else worktrees.worktree_prune(call())
    worktree_list.print_pruned(landed, dry_run=dry_run)


def _ask(text: str, may_approve: bool, *, has_agreed: bool = False) -> bool:
    """All on stderr, since stdout is the path. `click.confirm` writes a space to stdout."""
    say(text, err=True)
    if has_agreed or not (may_approve and sys.stdin.isatty() and sys.stderr.isatty()):
        return has_agreed
    print("Run this, now and in each new worktree until it changes? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
