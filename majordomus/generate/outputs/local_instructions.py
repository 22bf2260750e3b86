"""The bootstrap and the rules of a local layer. No file may hold them, so hooks carry them."""

from majordomus.generate.outputs.bootstrap import template_values
from majordomus.generate.outputs.rule_sections import MOST_BYTES, Index, rule_sections
from majordomus.generate.rendering import render
from majordomus.layer.policy import load_policy
from majordomus.layer.reader import Reader
from majordomus.layer.rules import load_rules
from majordomus.providers.registry import PROVIDERS

# From a linked worktree, an agent may not read the files in git's common directory.
_INDEX = Index("with `majordomus rules show ID`", lambda rule: rule.id)
_OPENING = "Your user's standing instructions for this repository, which majordomus passes on:"


def local_instructions(root: str, provider: str, longest: int) -> list[str]:
    """In parts of at most `longest` bytes."""
    reader = Reader(root)
    bootstrap = render("bootstrap.md.j2", **template_values(load_policy(reader), [PROVIDERS[provider]])).strip()
    rules = [rule for rule in load_rules(reader) if rule.is_given_to(provider) and rule.applies != "manual"]
    sections, _ = rule_sections(rules, MOST_BYTES, _INDEX, longest - len(_OPENING))
    parts = [_OPENING]
    for section in (bootstrap, *sections):
        if len(f"{parts[-1]}\n\n{section}".encode()) > longest:
            parts.append(_OPENING)
        parts[-1] += f"\n\n{section}"
    return parts
