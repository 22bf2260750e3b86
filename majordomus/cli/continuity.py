"""Carrying work to another machine."""

import json
from typing import Any

import click

from majordomus.cli.common import Group, call, formats, show
from majordomus.cli.output import say
from majordomus.text import count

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
    """
    from majordomus.work.continuity import publishing

    result = publishing.publish(call().space, remote, every_branch=every_branch, dry_run=dry_run)
    show(result, _would_publish if dry_run else _published)


@continuity.command()
@remote_option
@formats
def resume(remote: str | None) -> None:
    """Fetch what other clones have published."""
    from majordomus.work.continuity import resuming

    show(resuming.resume(call().space, remote), _resumed)


@continuity.command()
@remote_option
@all_option
@formats
def sync(remote: str | None, every_branch: bool) -> None:
    """Publish, then resume."""
    from majordomus.work.continuity import publishing, resuming

    def as_text(result: dict[str, Any]) -> None:
        _published(result["published"])
        _resumed(result["resumed"])

    space = call().space
    published = publishing.publish(space, remote, every_branch=every_branch, dry_run=False)
    show({"published": published, "resumed": resuming.resume(space, remote)}, as_text)


@continuity.command()
@remote_option
@formats
def unpublish(remote: str | None) -> None:
    """Delete this clone's ref from the remote."""
    from majordomus.work.continuity import publishing

    result = publishing.unpublish(call().space, remote)
    done = f"Deleted {result['ref']} from" if result["deleted"] else "Nothing of this clone's is on"
    show(result, lambda _: say(f"{done} {result['remote']}."))


def _would_publish(result: dict[str, Any]) -> None:
    for record in result["records"]:
        say(json.dumps(record, ensure_ascii=False))
    say(f"{count(len(result['records']), 'record')} would go to {result['remote']} as {result['ref']}.")


def _published(result: dict[str, Any]) -> None:
    state = "published to" if result["pushed"] else "unchanged on"
    say(f"{count(len(result['records']), 'record')} {state} {result['remote']} as {result['ref']}.")


def _resumed(result: dict[str, Any]) -> None:
    for line in result["skipped"]:
        say(f"Skipped {line}", colour="yellow")
    fetched = f"{count(result['records'], 'record')} fetched" if result["records"] else "nothing new"
    say(f"{count(result['clones'], 'other clone')} on {result['remote']}; {fetched}.")
