"""Running the checks of the rules that cover some changed files."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule, load_rules
from majordomus.runs.runner import run_command

_BATCH_BYTES = 50_000  # Linux refuses a variable over 128 kB, and a check may pass the list on as arguments.


class RuleCheck(NamedTuple):
    rule: Rule
    exit_code: int = 0
    unlistable: tuple[str, ...] = ()  # Names that a list of one a line cannot hold, so the check was not run.


def check_rules(root: str, changed: Collection[str]) -> Iterator[RuleCheck]:
    for rule in load_rules(Reader(root)) if changed else ():
        if rule.is_active and rule.header.check and (files := sorted(filter(rule.applies_to, changed))):
            if unlistable := tuple(path for path in files if "\n" in path):
                yield RuleCheck(rule, unlistable=unlistable)
                continue
            codes = [run_command(root, rule.header.check, MAJORDOMUS_FILES=batch) for batch in _batches(files)]
            yield RuleCheck(rule, next(filter(None, codes), 0))


def _batches(files: list[str]) -> Iterator[str]:
    """Lists of files, one a line, each short enough for a variable."""
    batch: list[str] = []
    size = 0
    for file in files:
        size += (length := len(os.fsencode(file)) + 1)
        if size > _BATCH_BYTES:
            yield "\n".join(batch)
            batch, size = [], length
        batch.append(file)
    yield "\n".join(batch)
