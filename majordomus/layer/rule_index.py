"""The active rules' paths and checks, from a cache, so that `check` and `task next` load no parser."""

import json
import os
from collections.abc import Sequence
from importlib.util import source_hash
from typing import NamedTuple

from majordomus.git.checkout import Checkout
from majordomus.globs import anywhere, covers_anywhere, is_literal, overlap
from majordomus.layer.paths import RULES
from majordomus.layer.reader import Reader
from majordomus.state.cache import read_cache, write_cache


class IndexedRule(NamedTuple):
    id: str
    file: str
    summary: str
    paths: list[str]
    is_always_on: bool
    is_blocking: bool
    check: str

    def applies_to(self, path: str) -> bool:
        return self.is_always_on or covers_anywhere(self.paths, path)


def rules_for_scope(checkout: Checkout, scope: Sequence[str]) -> list[IndexedRule]:
    """The rules whose `paths` overlap the scope. Rules that always apply are left out: every session has them."""

    def reaches(rule: IndexedRule, entry: str) -> bool:
        if is_literal(entry) and os.path.isfile(f"{checkout.root}/{entry}"):
            return covers_anywhere(rule.paths, entry)
        return any(overlap(anywhere(path), entry) for path in rule.paths)

    rules = active_rules(checkout) if scope else []
    return [rule for rule in rules if any(reaches(rule, entry) for entry in scope)]


def active_rules(checkout: Checkout) -> list[IndexedRule]:
    reader = Reader(checkout.root)
    sources = [(name, reader.text(f"{RULES}/{name}")) for name in reader.sources_under(RULES, ".md")]
    # With the folder, since the cached rules name their files, and the layer may have moved.
    digest = source_hash(json.dumps([reader.shown(RULES), sources]).encode()).hex()
    cached = read_cache(checkout, "rules")
    if cached and cached.get("digest") == digest:
        return [IndexedRule(*rule) for rule in cached["rules"]]
    from majordomus.layer.rules import load_rules

    rules = [
        IndexedRule(
            rule.id,
            rule.file,
            rule.summary,
            rule.paths,
            rule.is_always_on,
            rule.header.severity == "blocking",
            rule.header.check,
        )
        for rule in load_rules(reader)
        if rule.is_active
    ]
    write_cache(checkout, "rules", {"digest": digest, "rules": rules})
    return rules
