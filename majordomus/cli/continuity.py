"""Carrying work to another machine."""

import json
from typing import TYPE_CHECKING

import click

from majordomus.cli.common import Group, call, formats, show
from majordomus.text import count
from majordomus.views.terminal import say

if TYPE_CHECKING:
    from majordomus.continuity.publishing import OtherRef, Publication, Withdrawal
    from majordomus.continuity.resuming import Resumption

remote_option = click.option("--remote", metavar="REMOTE", help="A git remote. Name it once; it is remembered.")
all_option = click.option("--all", "every_branch", is_flag=True, help="Every branch's records, not only this one's.")


@click.group(cls=Group, epilog="majordomus continuity sync --remote origin")
def continuity() -> None:
    """Carry handovers and tasks to another machine, through git."""


@continuity.command(epilog="majordomus continuity publish --remote origin --dry-run")
@remote_option
@all_option
@click.option("--dry-run", is_flag=True, help="Print exactly what would leave this machine.")
@formats
def publish(remote: str | None, every_branch: bool, dry_run: bool) -> None:
    """Push this branch's handovers, open tasks, decisions and questions.

    They go to this clone's own ref. Whoever can read the remote can read them.
    A record that holds a credential is held back.
    """
    from majordomus.continuity import publishing

    result = publishing.publish(call().space, remote, every_branch=every_branch, dry_run=dry_run)
    show(result, _would_publish if dry_run else _published)


@continuity.command()
@remote_option
@formats
def resume(remote: str | None) -> None:
    """Fetch what other clones have published."""
    from majordomus.continuity import resuming

    show(resuming.resume(call().space, remote), _resumed)


@continuity.command()
@remote_option
@all_option
@formats
def sync(remote: str | None, every_branch: bool) -> None:
    """Publish, then resume."""
    from majordomus.continuity import publishing, resuming

    def as_text(_: object) -> None:
        _published(published)
        _resumed(resumed)

    space = call().space
    published = publishing.publish(space, remote, every_branch=every_branch, dry_run=False)
    resumed = resuming.resume(space, remote)
    show({"published": published, "resumed": resumed}, as_text)


@continuity.command()
@remote_option
@formats
def unpublish(remote: str | None) -> None:
    """Delete this clone's ref from the remote."""
    from majordomus.continuity import publishing

    show(publishing.unpublish(call().space, remote), _withdrawn)


def _would_publish(result: "Publication") -> None:
    for record in result["records"]:
        say(json.dumps(record, ensure_ascii=False))
    _not_sent(result)
    say(f"{count(len(result['records']), 'record')} would go to {result['remote']} as {result['ref']}.")


def _published(result: "Publication") -> None:
    _not_sent(result)
    state = "published to" if result["pushed"] else "unchanged on"
    say(f"{count(len(result['records']), 'record')} {state} {result['remote']} as {result['ref']}.")
    _former(result["former"])


def _not_sent(result: "Publication") -> None:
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


def _withdrawn(result: "Withdrawal") -> None:
    if result["deleted"]:
        say(f"Deleted {result['ref']} from {result['remote']}.")
    elif not result["former"]:
        say(f"This clone's ref, {result['ref']}, is not on {result['remote']}.")
    _former(result["former"])
    for other in result["others"]:
        say(f"{other['ref']} is another clone's. If that one was yours and is gone, run `{other['command']}`.")


def _former(refs: "list[OtherRef]") -> None:
    for one in refs:
        origin = f"{one['ref']} holds what this clone published before it was moved or copied."
        say(f"{origin} Unless the original is still in use, run `{one['command']}`.", colour="yellow")


def _resumed(result: "Resumption") -> None:
    for line in result["skipped"]:
        say(f"Skipped {line}", colour="yellow")
    fetched = f"{count(result['records'], 'record')} fetched" if result["records"] else "nothing new"
    say(f"{count(result['clones'], 'other clone')} on {result['remote']}; {fetched}.")
