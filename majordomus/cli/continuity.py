"""Carrying records to another machine, and taking one back."""

import json

import click

from majordomus.capabilities import continuity as carrying
from majordomus.cli.calling import call
from majordomus.cli.common import Command, Group, formats, show
from majordomus.continuity.publishing import OtherRef, Publication, Withdrawal
from majordomus.continuity.resuming import Resumption
from majordomus.lifecycle.forgetting import Forgotten
from majordomus.text import count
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
    show(result, _would_publish if dry_run else _published)


@continuity.command()
@remote_option
@formats
def resume(remote: str | None) -> None:
    """Fetch what other clones have published."""
    show(carrying.resume(call(), remote), _resumed)


@continuity.command()
@remote_option
@all_option
@formats
def sync(remote: str | None, every_branch: bool) -> None:
    """Publish, then resume."""

    def as_text(_: object) -> None:
        _published(published)
        _resumed(resumed)

    here = call()
    published = carrying.publish(here, remote, every_branch=every_branch)
    resumed = carrying.resume(here, remote)
    show({"published": published, "resumed": resumed}, as_text)


@continuity.command()
@remote_option
@formats
def unpublish(remote: str | None) -> None:
    """Delete this clone's ref from the remote."""
    show(carrying.unpublish(call(), remote), _withdrawn)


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


def _would_publish(result: Publication) -> None:
    for record in result["records"]:
        say(json.dumps(record, ensure_ascii=False))
    _not_sent(result)
    say(f"{count(len(result['records']), 'record')} would go to {result['remote']} as {result['ref']}.")


def _published(result: Publication) -> None:
    _not_sent(result)
    state = "published to" if result["pushed"] else "unchanged on"
    say(f"{count(len(result['records']), 'record')} {state} {result['remote']} as {result['ref']}.")
    _former(result["former"])


def _not_sent(result: Publication) -> None:
    for held in result["held_back"]:
        name = f"{held['kind']} {held['id']}" if held["id"] else f"a {held['kind']} that is no longer kept here"
        sentences = [f"Held back {name}: {held['reason']}."]
        if held["was_published"]:
            sentences.append("It was published before, so change any credential in it.")
        if held["command"]:
            sentences.append(f"Remove it with `{held['command']}`.")
        say(" ".join(sentences), colour="yellow")
    if result["left_out"]:
        limit = "a clone publishes 10,000 records and 16 MB at most"
        say(f"Left out {count(result['left_out'], 'old record')}: {limit}.", colour="yellow")


def _withdrawn(result: Withdrawal) -> None:
    if result["deleted"]:
        say(f"Deleted {result['ref']} from {result['remote']}.")
    elif not result["former"]:
        say(f"This clone's ref, {result['ref']}, is not on {result['remote']}.")
    _former(result["former"])
    for other in result["others"]:
        say(f"{other['ref']} is another clone's. If that one was yours and is gone, run `{other['command']}`.")


def _former(refs: list[OtherRef]) -> None:
    for one in refs:
        origin = f"{one['ref']} holds what this clone published before it was moved or copied."
        say(f"{origin} Unless the original is still in use, run `{one['command']}`.", colour="yellow")


def _resumed(result: Resumption) -> None:
    for line in result["skipped"]:
        say(f"Skipped {line}", colour="yellow")
    fetched = f"{count(result['records'], 'record')} fetched" if result["records"] else "nothing new"
    say(f"{count(result['clones'], 'other clone')} on {result['remote']}; {fetched}.")
