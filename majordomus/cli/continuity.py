"""Carrying records to another machine, and taking one back."""

import click

from majordomus.capabilities import continuity as carrying
from majordomus.cli.calling import call
from majordomus.cli.common import Command, Group, formats, show
from majordomus.lifecycle.forgetting import Forgotten
from majordomus.text import count
from majordomus.views.continuity_text import print_dry_run, print_published, print_resumed, print_withdrawn
from majordomus.views.terminal import say

remote_option = click.option("--remote", metavar="REMOTE", help="A git remote. Name it once; it is remembered.")
all_option = click.option("--all", "every_branch", is_flag=True, help="Every branch's records, not only this one's.")


@click.group(cls=Group, epilog="majordomus continuity sync --remote origin")
def continuity() -> None:
    """Carry the plan and handovers to another machine, through git."""


@continuity.command(epilog="majordomus continuity publish --remote origin --dry-run")
@remote_option
@all_option
@click.option("--dry-run", is_flag=True, help="Print exactly what would leave this machine.")
@formats
def publish(remote: str | None, every_branch: bool, dry_run: bool) -> None:
    """Push the plan, and this branch's handovers, tasks, decisions and questions.

    They go to this clone's own ref. Whoever can read the remote can read them.
    A record that holds a credential is held back.
    """
    result = carrying.publish(call(), remote, every_branch=every_branch, dry_run=dry_run)
    show(result, print_dry_run if dry_run else print_published)


@continuity.command()
@remote_option
@formats
def resume(remote: str | None) -> None:
    """Fetch what other clones have published."""
    show(carrying.resume(call(), remote), print_resumed)


@continuity.command()
@remote_option
@all_option
@formats
def sync(remote: str | None, every_branch: bool) -> None:
    """Publish, then resume."""

    def as_text(_: object) -> None:
        print_published(published)
        print_resumed(resumed)

    here = call()
    published = carrying.publish(here, remote, every_branch=every_branch)
    resumed = carrying.resume(here, remote)
    show({"published": published, "resumed": resumed}, as_text)


@continuity.command()
@remote_option
@formats
def unpublish(remote: str | None) -> None:
    """Delete this clone's ref from the remote."""
    show(carrying.unpublish(call(), remote), print_withdrawn)


@click.command(cls=Command, epilog="majordomus forget handover 12")
@click.argument("kind", type=click.Choice(["handover", "decision", "question", "task"]))
@click.argument("id", type=int)
@formats
def forget(kind: str, id: int) -> None:
    """Remove a record here, and from the next publish. It cannot be undone."""

    def as_text(result: Forgotten) -> None:
        derived = f", with {count(len(result['derived']), 'derived handover')}" if result["derived"] else ""
        say(f"{kind.capitalize()} {id} is forgotten{derived}.")
        for place in result["remaining"]:
            say(f"Note: {place}.", colour="yellow")

    show(carrying.forget(call(), kind, id), as_text)
