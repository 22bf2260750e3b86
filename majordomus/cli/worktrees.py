"""The repository's checkouts."""

import click

from majordomus.capabilities import worktrees
from majordomus.cli.calling import call
from majordomus.cli.common import Group, formats, show
from majordomus.text import tilde
from majordomus.views import json_types
from majordomus.views.terminal import say, table


@click.group(cls=Group, invoke_without_command=True, epilog="majordomus worktree\nmajordomus worktree create refunds")
@formats
@click.pass_context
def worktree(context: click.Context) -> None:
    """List, create and remove checkouts."""

    def as_text(result: json_types.Worktrees) -> None:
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
        show(worktrees.worktrees(call()), as_text)


@worktree.command("create", epilog='cd "$(majordomus worktree create refunds)"')
@click.argument("branch")
@click.option("--from", "start", metavar="COMMIT", help="Where a new branch starts. By default, here.")
def worktree_create(branch: str, start: str | None) -> None:
    """Make <repo>-wt/BRANCH, ready to enter, and print its path."""
    path, notes = worktrees.worktree_create(call(), branch, start)
    click.echo(path)
    for note in notes:
        say(note, err=True)


@worktree.command("remove")
@click.argument("name", metavar="BRANCH_OR_PATH")
@click.option("--force", is_flag=True, help="Delete even what exists only there, and list it.")
def worktree_remove(name: str, force: bool) -> None:
    """Remove a checkout, unless work would be lost. Its branch stays."""
    path, lost = worktrees.worktree_remove(call(), name, force)
    for loss in lost:
        say(f"Deleted {loss.what}{':' if loss.paths else '.'}")
        table(((one,) for one in loss.paths), indent="  ")
    say(f"Removed {tilde(path)}.")
