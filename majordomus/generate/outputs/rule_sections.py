"""Rules as running text, for an agent that gets them with its bootstrap."""

import re
from collections.abc import Callable
from typing import NamedTuple

from majordomus.generate.rendering import code_span, prose
from majordomus.layer.rules import Rule

MOST_BYTES = 20_000
MOST_INDEX_BYTES = 4_000
_RELATIVE_IMPORT = re.compile(r"(?<!\S)@\.\.?/")  # In another file, it would point elsewhere.


class Index(NamedTuple):
    """How the model is to find the rules that it is not given whole."""

    where: str
    label: Callable[[Rule], str]


def rule_sections(rules: list[Rule], room: int, index: Index, longest: int = MOST_BYTES) -> tuple[list[str], set[str]]:
    """The rules that always apply, whole while they fit, blocking ones first; then an index of the rest.

    Also the names of those that are whole.
    """
    sections, whole, rest = [], set(), []
    for rule in sorted(rules, key=_rank):
        size = len(rule.text.encode()) + 2
        if (
            rule.is_always_on
            and not _RELATIVE_IMPORT.search(rule.text)
            and size <= min(longest, room - min(MOST_INDEX_BYTES, room // 5))
        ):
            sections.append(rule.text)
            whole.add(rule.name)
            room -= size
        else:
            rest.append(rule)
    if lines := _index_lines(rest, min(room, MOST_INDEX_BYTES), index):
        sections.append(f"Read each of these rules, {index.where}, before work that it covers:\n\n" + "\n".join(lines))
    return ["## Rules", *sections] if sections else [], whole


def _rank(rule: Rule) -> tuple[bool, bool, bool]:
    """Those with paths go last, and so are the first to be cut: a file's name is enough to find them."""
    return not rule.is_always_on, rule.header.severity != "blocking", bool(rule.paths)


def _index_lines(rules: list[Rule], room: int, index: Index) -> list[str]:
    lines: list[str] = []
    for rule in rules:
        when = "always" if rule.is_always_on else ", ".join(map(code_span, rule.paths)) or "when relevant"
        line = f"- {code_span(index.label(rule))} ({when})"
        # A bare first line may be the rule itself, which would then be told outside its paths.
        if not rule.paths or rule.header.description or rule.text.startswith("#"):
            line += f": {prose(rule.summary)}"
        if (room := room - len(line.encode()) - 1) < 0:
            lines.append(
                f"- {len(rules) - len(lines)} more: `majordomus rules list --for PATH` names those for a file."
            )
            break
        lines.append(line)
    return lines
