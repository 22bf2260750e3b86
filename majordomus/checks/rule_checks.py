"""Running the checks of the rules that cover some changed files."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from majordomus.layer.rule_index import IndexedRule, active_rules
from majordomus.runs import runner
from majordomus.runs.records import Run
from majordomus.workspace import Workspace

_BATCH_BYTES = 50_000  # Linux refuses a variable over 128 kB, and a check may pass the list on as arguments.


class RuleCheck(NamedTuple):
    rule: IndexedRule
    failure: Run | None = None
    unlistable: tuple[str, ...] = ()  # Names with a line end, which cannot be passed to the check.


def check_rules(space: Workspace, changed: Collection[str], author: str) -> Iterator[RuleCheck]:
    for rule in active_rules(space.checkout) if changed else ():
        if rule.check and (files := sorted(filter(rule.applies_to, changed))):
            if unlistable := tuple(path for path in files if "\n" in path):
                yield RuleCheck(rule, unlistable=unlistable)
                continue
            name, command = f"rule {rule.id}", rule.check
            runs = [
                runner.run(space, name, command, purpose="check", author=author, variables={"MAJORDOMUS_FILES": batch})
                for batch in _batches(files)
            ]
            yield RuleCheck(rule, next((run for run in runs if run.state != "passed"), None))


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
