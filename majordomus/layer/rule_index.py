"""Which rules reach a scope, from a cache, so that taking a task loads no parser."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from majordomus.files import signature
from majordomus.git.checkout import Checkout
from majordomus.globs import anywhere, covers, is_literal, overlap
from majordomus.layer.paths import RULES
from majordomus.state.cache import read_cache, write_cache


class IndexedRule(NamedTuple):
    id: str
    file: str
    summary: str
    paths: list[str]


def rules_for_scope(checkout: Checkout, scope: Sequence[str]) -> list[IndexedRule]:
    """The active ones that name paths. Every session has those that always apply."""

    def reaches(rule_path: str, entry: str) -> bool:
        is_file = is_literal(entry) and os.path.isfile(f"{checkout.root}/{entry}")
        return covers(anywhere(rule_path), entry) if is_file else overlap(anywhere(rule_path), entry)

    rules = _index(checkout) if scope else []
    return [rule for rule in rules if any(reaches(path, entry) for path in rule.paths for entry in scope)]


def _index(checkout: Checkout) -> list[IndexedRule]:
    paths = (f"{folder}/{name}" for folder, _, names in os.walk(f"{checkout.root}/{RULES}") for name in names)
    files = {path: signature(os.path.realpath(path)) for path in paths}
    cached = read_cache(checkout, "rules")
    if cached and cached["files"] == files:
        return [IndexedRule(*rule) for rule in cached["rules"]]
    from majordomus.layer.reader import Reader
    from majordomus.layer.rules import load_rules

    active = [rule for rule in load_rules(Reader(checkout.root)) if rule.is_active and rule.paths]
    rules = [IndexedRule(rule.id, rule.file, rule.summary, rule.paths) for rule in active]
    write_cache(checkout, "rules", {"files": files, "rules": rules})
    return rules
