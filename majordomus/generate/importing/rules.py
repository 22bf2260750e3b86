"""Importing rules. Those that say the same of the same paths become one."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from majordomus.errors import Refusal
from majordomus.generate.importing.drafts import Draft, parts
from majordomus.generate.importing.intake import Intake
from majordomus.globs import anywhere, expand_braces, split_list
from majordomus.layer.paths import RULES
from majordomus.layer.rules import parse_rule
from majordomus.providers.parts import Rules
from majordomus.providers.registry import PROVIDERS

Meaning = tuple[str, frozenset[str], bool]


@dataclass(frozen=True)
class Original:
    provider_id: str
    form: Rules
    path: str
    name: str
    header: dict[str, Any]
    paths: list[str]
    on_request: bool
    body: str
    meaning: Meaning


def import_rules(intake: Intake) -> None:
    drafts: dict[Meaning, Draft] = {}
    for rule in intake.layer.rules:
        header, _ = parts(intake.reader.text(rule.file) or "", rule.file)
        drafts[_meaning(rule.text, rule.paths, rule.header.on_request)] = Draft(rule.name, header, rule.text, False)
    in_layer = {draft.name.casefold(): meaning for meaning, draft in drafts.items()}
    taken = {name.casefold() for rule in intake.layer.rules for name in (rule.name, rule.id)}
    originals = list(_originals(intake))
    # A name that files of different content share goes to none of them: its outputs would replace the others.
    meanings: dict[str, set[Meaning]] = defaultdict(set)
    for one in originals:
        meanings[one.name.casefold()].add(one.meaning)
    taken |= {name for name, found in meanings.items() if len(found) > 1}

    for one in originals:
        if in_layer.get(one.name.casefold(), one.meaning) != one.meaning:
            intake.leave(one.path, f"differs from {RULES}/{one.name}.md, which has its name")
            continue
        if not (known := one.meaning in drafts):
            name = next(name for name in _names(one) if name.casefold() not in taken)
            taken.add(name.casefold())
            drafts[one.meaning] = Draft(name, {"paths": one.paths, "on_request": one.on_request}, one.body)
        draft = drafts[one.meaning]
        holds_all = draft.absorb(one.header, f"x-{one.provider_id}-")
        intake.carry(one.path, one.form.path(draft.name), f"{RULES}/{draft.name}.md", known, holds_all)

    for draft in drafts.values():
        if draft.is_new:
            intake.files[f"{RULES}/{draft.name}.md"] = draft.text().encode()
            intake.layer.rules.append(parse_rule(f"{draft.name}.md", draft.text()))
    intake.layer.rules.sort(key=lambda rule: rule.file)


def _originals(intake: Intake) -> Iterator[Original]:
    for provider in PROVIDERS.values():
        if not (form := provider.rules):
            continue
        for path, name in intake.originals(form.folder, form.suffix, form.single_files):
            try:
                yield _read(provider.id, form, path, name, intake.text(path))
            except Refusal as reason:
                intake.leave(path, reason)


def _read(provider_id: str, form: Rules, path: str, name: str, text: str) -> Original:
    header, body = parts(text, path)
    listed, on_request = ([], False) if path in form.single_files else form.read_header(header)
    paths = [one for item in (listed if isinstance(listed, list) else [listed]) for one in split_list(str(item))]
    # Keys that the layer does not know are kept as x- keys, where they do nothing.
    kept = {
        key if key == "description" and isinstance(value, str) else f"x-{key}": value
        for key, value in header.items()
        if value
    }
    return Original(provider_id, form, path, name, kept, paths, on_request, body, _meaning(body, paths, on_request))


def _meaning(body: str, paths: Iterable[str], on_request: bool) -> Meaning:
    patterns = frozenset(anywhere(one) for path in paths for one in expand_braces(path))
    return "\n".join(line.rstrip() for line in body.strip().split("\n")), patterns, on_request


def _names(original: Original) -> Iterator[str]:
    yield original.name
    yield f"{original.name}-{original.provider_id}"
    yield from (f"{original.name}-{original.provider_id}-{number}" for number in itertools.count(2))
