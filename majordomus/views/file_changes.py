"""Printing what `generate` and its relatives changed. A bare `generate` gets here without click."""

import os

from majordomus.generate.outcome import Outcome
from majordomus.text import tilde
from majordomus.views.terminal import say, table

_MOST_LISTED = 60


def print_changes(outcome: Outcome, if_none: str = "Everything is current.") -> None:
    groups: dict[tuple[str, str], list[str]] = {}
    for action, path in outcome.changes:
        # A provider's shims always come and go together, and past a screenful only folders are of interest.
        together = "/hooks/majordomus-" in path or len(outcome.changes) > _MOST_LISTED
        groups.setdefault((action, (os.path.dirname(path) if together else "") or path), []).append(path)
    rows = []
    for (action, place), paths in groups.items():
        name = f"{place}/ ({len(paths)} files)" if paths[1:] else paths[0]
        rows.append((action, name, "git ignores it" if paths[0] in outcome.private else ""))
    table(rows)
    if not rows and not outcome.notes:
        say(if_none)
    for note in outcome.notes:
        say(f"\n{note}" if rows else note)
    if outcome.copies:
        say(f"\nWhat was overridden is kept in {tilde(outcome.copies)}/.")
