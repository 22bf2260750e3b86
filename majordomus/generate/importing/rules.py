"""Importing rules. Those that say the same of the same paths become one."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from majordomus.files import clean
from majordomus.generate.importing.drafts import Draft, parts
from majordomus.generate.importing.intake import Intake, kept_note
from majordomus.generate.importing.rule_originals import Meaning, Original, meaning_of, originals
from majordomus.generate.importing.rule_sharing import limits
from majordomus.layer.paths import RULES
from majordomus.layer.rules import Rule, parse_rule


def import_rules(intake: Intake) -> None:
    if not (found := list(originals(intake))):
        return
    in_layer = {meaning_of(rule.text, rule.paths, rule.applies): rule for rule in intake.layer.rules}
    by_meaning: dict[Meaning, list[Original]] = defaultdict(list)
    for one in found:
        by_meaning[one.meaning].append(one)
    limited = limits(intake, {meaning: same for meaning, same in by_meaning.items() if meaning not in in_layer})
    names = _Names(intake.layer.rules, found)
    for meaning, same in by_meaning.items():
        if not (same := [one for one in same if _can_join(intake, one, names.rival(one), in_layer.get(meaning))]):
            continue
        limit = limited.get(meaning)
        if rule := in_layer.get(meaning):
            draft = Draft(rule.name, parts(_text_of(intake, rule), rule.file)[0], rule.text, is_new=False)
        else:
            draft = _new_draft(names.new(same[0]), same[0], limit.providers if limit else [])
        note = kept_note(*limit) if limit else ""
        for one in same:
            holds_all = draft.absorb(one.header, f"x-{one.provider_id}-")
            is_known = not draft.is_new or one is not same[0]
            intake.carry(one.path, one.form.path(draft.name), f"{RULES}/{draft.name}.md", is_known, holds_all, note)
        if draft.is_new:
            intake.files[f"{RULES}/{draft.name}.md"] = (text := draft.text()).encode()
            intake.layer.rules.append(parse_rule(f"{draft.name}.md", text))
    intake.layer.rules.sort(key=lambda rule: rule.file)


def _can_join(intake: Intake, original: Original, namesake: Rule | None, same: Rule | None) -> bool:
    if namesake and namesake is not same and namesake.is_given_to(original.provider_id):
        intake.leave(original.path, f"differs from {namesake.file}, which has its name")
    elif same and not same.is_given_to(original.provider_id):
        intake.leave(original.path, f"says the same as {same.file}, which is not given to this agent", may_block=False)
    else:
        return True
    return False


def _text_of(intake: Intake, rule: Rule) -> str:
    """The rule's text, with any change that an earlier step of this import has made."""
    return clean(intake.files[rule.file].decode()) if rule.file in intake.files else intake.reader.text(rule.file) or ""


def _new_draft(name: str, original: Original, providers: list[str]) -> Draft:
    applies = original.meaning.applies
    header = {"paths": original.paths, "on_request": applies == "on request", "manual": applies == "manual"}
    return Draft(name, {**header, "providers": providers}, original.body)


class _Names:
    """Names for new rules. If different originals share a name, none gets it: its outputs would replace the others."""

    def __init__(self, rules: list[Rule], found: list[Original]) -> None:
        self._rules = {rule.name.casefold(): rule for rule in rules}
        meanings: dict[str, set[Meaning]] = defaultdict(set)
        for one in found:
            meanings[one.name.casefold()].add(one.meaning)
        self._taken = {name.casefold() for rule in rules for name in (rule.name, rule.id)}
        self._taken |= {name for name, different in meanings.items() if len(different) > 1}

    def rival(self, original: Original) -> Rule | None:
        return self._rules.get(original.name.casefold())

    def new(self, original: Original) -> str:
        name = next(name for name in _candidates(original) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def _candidates(original: Original) -> Iterator[str]:
    yield original.name
    yield f"{original.name}-{original.provider_id}"
    yield from (f"{original.name}-{original.provider_id}-{number}" for number in itertools.count(2))
