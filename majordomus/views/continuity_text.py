"""What `continuity` has published, fetched or withdrawn, in a terminal."""

import json

from majordomus.continuity.publishing import OtherRef, Publication, Withdrawal
from majordomus.continuity.resuming import Resumption
from majordomus.text import count
from majordomus.views.terminal import say


def print_dry_run(result: Publication) -> None:
    for record in result["records"]:
        say(json.dumps(record, ensure_ascii=False))
    _not_sent(result)
    say(f"{count(len(result['records']), 'record')} would go to {result['remote']} as {result['ref']}.")


def print_published(result: Publication) -> None:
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


def print_withdrawn(result: Withdrawal) -> None:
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


def print_resumed(result: Resumption) -> None:
    for line in result["skipped"]:
        say(f"Skipped {line}", colour="yellow")
    fetched = f"{count(result['records'], 'record')} fetched" if result["records"] else "nothing new"
    say(f"{count(result['clones'], 'other clone')} on {result['remote']}; {fetched}.")
