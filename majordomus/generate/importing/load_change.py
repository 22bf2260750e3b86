"""How an import changes what each agent loads."""

import re

from msgspec import Struct

from majordomus.generate.importing.intake import Intake
from majordomus.generate.plan import Plan
from majordomus.layer.rules import Rule
from majordomus.loads.files import Files
from majordomus.loads.model import bytes_every_turn, load_of
from majordomus.providers.registry import PROVIDERS

_NAMES_SOMETHING = re.compile(r"[*/.]*+\w")


class LoadChange(Struct):
    """`before` and `after` are the bytes that it loads on every turn, from the root. `gains` is what is new to it."""

    provider: str
    before: int
    after: int
    gains: dict[str, int]


def load_changes(intake: Intake, plan: Plan) -> list[LoadChange]:
    """Call it before the plan is carried out."""
    changes = {change.path: change.after for change in plan.changes}
    scoped = _scoped_rule_files(intake.layer.rules)
    originals = {path for path, output in intake.carried if path == output} & scoped
    written = {change.path for change in plan.changes if change.lines} & scoped
    present = Files(intake.reader, unlisted=originals)
    planned = Files(intake.reader, changes, unlisted=originals | written)
    found = []
    for name in intake.layer.policy.providers:
        before, after = (load_of(files, PROVIDERS[name]) for files in (present, planned))
        gains = {
            kind: len(
                {one.name for one in after if one.kind == kind} - {one.name for one in before if one.kind == kind}
            )
            for kind in ("skill", "command", "server")
        }
        found.append(LoadChange(name, bytes_every_turn(before), bytes_every_turn(after), gains))
    return found


def _scoped_rule_files(rules: list[Rule]) -> set[str]:
    """The outputs that surely add nothing to every turn, and so need not be read. There may be thousands.

    An agent may take a pattern of wildcards alone for "always", and may load what a rule imports at once.
    """
    forms = [provider.rules for provider in PROVIDERS.values() if provider.rules]
    scoped = (
        rule
        for rule in rules
        if rule.applies == "by path" and "@" not in rule.text and all(map(_NAMES_SOMETHING.match, rule.paths))
    )
    return {form.path(rule.name) for rule in scoped for form in forms}
