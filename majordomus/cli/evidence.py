"""Promises, and the runs that back them."""

import click

from majordomus.capabilities import evidence as promises
from majordomus.cli.calling import call
from majordomus.cli.common import Group, exit_with, formats, place, show
from majordomus.layer.paths import GUARANTEES, shown_path
from majordomus.text import ago, listing
from majordomus.views import json_types
from majordomus.views.terminal import say, table


@click.group(cls=Group)
def evidence() -> None:
    """Back each promise with a recorded run."""


@evidence.command("record", epilog="majordomus evidence record\nmajordomus evidence record session-start-prompt")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@formats
def evidence_record(ids: tuple[str, ...]) -> None:
    """Run the guarantees' tests, and store each outcome. Exits 1 unless all are proven."""
    show(result := promises.evidence_record(call(), ids), _proofs)
    exit_with(all(proof["verdict"] == "proven" for proof in result["guarantees"]))


@evidence.command("show")
@formats
def evidence_show() -> None:
    """Give each guarantee's verdict for this tree. Exits 1 if one is failing or dangling."""
    show(result := promises.evidence(call()), _proofs)
    exit_with(not any(proof["verdict"] in ("failing", "dangling") for proof in result["guarantees"]))


def _proofs(result: json_types.Evidence) -> None:
    if not result["guarantees"]:
        say(f"No guarantees yet. Declare them in {shown_path(place().checkout.root, GUARANTEES)}.")
    table(
        (
            proof["verdict"],
            proof["id"],
            "" if proof["ran_seconds_ago"] is None else ago(proof["ran_seconds_ago"]),
            f"gone: {listing(proof['missing'])}" if proof["missing"] else proof["statement"],
        )
        for proof in result["guarantees"]
    )
    for proof in result["guarantees"]:
        if proof["failure"]:
            say(f"{proof['id']}: {proof['failure']}")
