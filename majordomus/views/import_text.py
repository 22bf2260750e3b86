"""What `import` has found and done, in a terminal."""

from collections import defaultdict

from majordomus.generate.importing import Imported
from majordomus.generate.importing.intake import Report
from majordomus.text import count, listing
from majordomus.views.file_changes import print_changes
from majordomus.views.terminal import say, table


def print_import(result: Imported, *, dry_run: bool) -> None:
    table(
        (one.result, one.source, one.detail if one.result == "left" else f"-> {one.detail}") for one in result.reports
    )
    if not result.reports:
        say("Nothing to import.")
    if result.outcome.changes:
        say("\nIt would write:" if dry_run else "\nWritten:", bold=True)
        print_changes(result.outcome)
    _print_notes(result.reports)
    say("\nWhat each agent loads on every turn, in bytes:", bold=True)
    rows = (
        (
            one.provider,
            f"{one.before:,}",
            f"{one.after:,}",
            ", ".join(count(n, kind) for kind, n in one.gains.items() if n),
        )
        for one in result.loads
    )
    table(rows, ("AGENT", "BEFORE", "AFTER", "ALSO NEW TO IT"))


def _print_notes(reports: list[Report]) -> None:
    places = defaultdict(list)
    for one in reports:
        if one.note:
            places[one.note].append(one.detail)
    if places:
        say("\nNot given to every agent:", bold=True)
    for note, found in places.items():
        say(f"{listing(list(dict.fromkeys(found)), 3)}: {note}.")
