"""Which imported rules stay with their own agents. The rest are shared with all."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from majordomus.generate.importing.intake import Intake
from majordomus.generate.importing.rule_originals import Meaning, Original
from majordomus.generate.outputs.bootstrap import bootstraps, hand_written, users_text
from majordomus.generate.outputs.rule_sections import MOST_INDEX_BYTES
from majordomus.generate.places import package_of
from majordomus.generate.rendering import Renderer
from majordomus.loads.files import Files
from majordomus.loads.model import chain_of
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS

MOST_ADDED_BYTES = 10_000
_ALIKE_SHARE = 0.6  # Of a text's pairs of words.
_LEAST_PAIRS = 4  # Shorter texts are alike by chance.
_MOST_COMPARISONS = 50_000
_INDEX_LINE_BYTES = 160
_MENTION = re.compile(r"(?<!\S)@([\w./-]{1,250}\w)")

Found = dict[Meaning, list[Original]]
Reasons = Iterator[tuple[Meaning, str]]


class Limit(NamedTuple):
    providers: list[str]
    reason: str


def limits(intake: Intake, new: Found) -> dict[Meaning, Limit]:
    reasons = dict(
        [
            *_worded_twice(new),
            *_in_instructions(intake, new),
            *_tied_to_their_place(intake, new),
            *_borrowed(intake, new),
        ]
    )
    reasons |= _too_heavy(intake, {meaning: found for meaning, found in new.items() if meaning not in reasons})
    return dict(_read_in_two_files(intake, new)) | {
        meaning: Limit(owners(new[meaning]), reason) for meaning, reason in reasons.items()
    }


def owners(found: list[Original]) -> list[str]:
    return list(dict.fromkeys(one.provider_id for one in found))


def _tied_to_their_place(intake: Intake, new: Found) -> Reasons:
    for meaning, (one, *_) in new.items():
        folders = (intake.root, f"{intake.root}/{os.path.dirname(one.path)}")
        mentioned = _MENTION.findall(one.body) if "@" in one.body else []
        if any(os.path.isfile(f"{folder}/{name}") for name in mentioned for folder in folders):
            yield meaning, "it pulls in a file with `@`, which others would not find"
        elif package_of(one.path) and not meaning.patterns:
            yield meaning, "others could not be offered it for its package alone"


def _borrowed(intake: Intake, new: Found) -> Reasons:
    """The original of an agent that is not in the policy stays as it is, and so goes on reaching those that read it."""
    listed = intake.layer.policy.providers
    borrowers = {one.rules.borrowed_folder: one.title for one in map(PROVIDERS.__getitem__, listed) if one.rules}
    for meaning, found in new.items():
        for one in found:
            if one.provider_id not in listed and one.form.folder in borrowers:
                yield meaning, f"{borrowers[one.form.folder]} reads the original too"


def _worded_twice(new: Found) -> Reasons:
    """Two agents' rules that have one name, one text, or most of their words in common."""
    by_name, by_text, by_owners = defaultdict(list), defaultdict(list), defaultdict(list)
    for meaning, found in new.items():
        by_owners[frozenset(owners(found))].append(meaning)
        by_text[meaning.text].append(meaning)
        for original in found:
            by_name[original.name.casefold()].append(meaning)
    twins = [two for group in (*by_name.values(), *by_text.values()) for two in _across_owners(new, group)]
    if len(by_owners) > 1:
        pairs = {meaning: _word_pairs(meaning.text) for meaning in new}
        groups = (both for both in itertools.combinations(by_owners, 2) if not both[0] & both[1])
        candidates = (two for one, other in groups for two in itertools.product(by_owners[one], by_owners[other]))
        twins += [
            (one, other)
            for one, other in itertools.islice(candidates, _MOST_COMPARISONS)
            if _is_within(pairs[one], pairs[other]) or _is_within(pairs[other], pairs[one])
        ]
    for one, other in twins:
        if owners(new[one]) != owners(new[other]):
            yield one, f"{new[other][0].path} is another agent's version of it"
            yield other, f"{new[one][0].path} is another agent's version of it"


def _across_owners(new: Found, group: list[Meaning]) -> Iterator[tuple[Meaning, Meaning]]:
    """Pair each of the group with one of every set of owners in it."""
    one_of_each = {tuple(owners(new[meaning])): meaning for meaning in group}
    return itertools.product(group, one_of_each.values())


def _in_instructions(intake: Intake, new: Found) -> Reasons:
    texts = {hand_written(intake.reader, PROVIDERS[name]) for name in intake.layer.policy.providers}
    if not (written := {text: _word_pairs(text) for text in texts if text.strip()}):
        return
    for meaning in new:
        pairs = _word_pairs(meaning.text)
        if any(f"\n{meaning.text}\n" in f"\n{text}\n" or _is_within(pairs, theirs) for text, theirs in written.items()):
            yield meaning, "an instruction file says the same"


def _read_in_two_files(intake: Intake, new: Found) -> Iterator[tuple[Meaning, Limit]]:
    """Limit the rules that an agent would otherwise get twice, because it reads several blocks, or one twice."""
    if not (always := {meaning: found for meaning, found in new.items() if meaning.applies == "always"}):
        return
    names = list(intake.layer.policy.providers)
    left_out: dict[Meaning, set[str]] = defaultdict(set)
    for provider, without, reason in _second_readings(intake):
        folders = (provider.rules.folder, provider.rules.borrowed_folder) if provider.rules else ()
        for meaning, found in always.items():
            if any(one.form.folder in folders for one in found):
                left_out[meaning] |= without
                yield meaning, Limit([name for name in names if name not in left_out[meaning]], reason)


def _second_readings(intake: Intake) -> Iterator[tuple[Provider, set[str], str]]:
    """Each agent that would read rules in a second block, with the agents that this block holds them for, and why."""
    reader = intake.reader
    planned = {reader.tree.resolve(one.path): one for one in bootstraps(reader, intake.layer, Renderer(reader))}
    texts = {path: f"{one.body}\n{users_text(reader, one.path)}".encode() for path, one in planned.items()}
    files = Files(reader, texts)
    needing = {path: {agent.id for agent in one.audience if not agent.rules} for path, one in planned.items()}
    for provider in (PROVIDERS[name] for name in intake.layer.policy.providers):
        holding = [one for one in chain_of(files, provider) if needing.get(files.real(one.path) or "")]
        if len(holding) > 1:
            without = {name for one in holding[1:] for name in needing[files.real(one.path) or ""]}
            first, second = (one.imported_by or one.path for one in holding[:2])
            yield provider, without, f"{provider.title} would read it in both {first} and {second}"


def _too_heavy(intake: Intake, shared: Found) -> Reasons:
    """One agent's always-on rules are shared together or not at all, so that no other gets an arbitrary half."""
    listed = sum(meaning.applies in ("by path", "on request") for meaning in shared)
    room = MOST_ADDED_BYTES - min(MOST_INDEX_BYTES, listed * _INDEX_LINE_BYTES)
    reason = f"sharing it would add over {MOST_ADDED_BYTES // 1000} kB to every turn of another agent"
    sizes = {meaning: len(meaning.text.encode()) for meaning in shared if meaning.applies == "always"}
    by_owners = defaultdict(list)
    for meaning in sizes:
        by_owners[frozenset(owners(shared[meaning]))].append(meaning)
    # A rule that is too large by itself gets a group of its own, so the rest can still be shared.
    groups = [[one for one in group if sizes[one] <= room] for group in by_owners.values()]
    groups += [[one] for one in sizes if sizes[one] > room]
    added = dict.fromkeys(intake.layer.policy.providers, 0)
    for size, group in sorted(
        ((sum(sizes[one] for one in group), group) for group in groups if group), key=itemgetter(0)
    ):
        others = [name for name in added if name not in owners(shared[group[0]])]
        if any(added[name] + size > room for name in others):
            yield from ((meaning, reason) for meaning in group)
        else:
            added |= {name: added[name] + size for name in others}


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(itertools.pairwise(re.findall(r"\w+", text.casefold())))


def _is_within(part: set[tuple[str, str]], whole: set[tuple[str, str]]) -> bool:
    return len(part) >= _LEAST_PAIRS and len(part & whole) >= _ALIKE_SHARE * len(part)
