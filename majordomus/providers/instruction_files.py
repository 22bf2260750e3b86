"""Choosing an instruction file that hides no other.

A provider with fallback files reads only the first that exists, so a new file earlier in its order hides that one.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.text import path_text

# Prose, by its name: our block is Markdown, and would break a script.
INSTRUCTION_FILE = r"^([\w .-]+/)*([\w .-]+\.([mM][dD]|markdown|txt|rst)|\.\w+rules)$(?!\n)"


class Fallback(NamedTuple):
    reader: Provider
    file: str
    hidden_by: list[str]

    def refusal(self, problem: str) -> Refusal:
        remedy = f"rename it to {self.reader.instructions.file}"
        return Refusal(f"{path_text(self.file)}: {self.reader.title} reads it, and {problem}; {remedy}")


def fallbacks_in_use(root: str, chosen: Mapping[str, str | None], *, personal: bool) -> list[Fallback]:
    """`chosen` is the policy's `bootstrap` by provider. It stands for settings that a teammate may not have."""
    found = []
    for provider in PROVIDERS.values():
        instructions = provider.instructions
        if not instructions.fallbacks:
            continue
        file = chosen.get(provider.id) or instructions.loaded(root, personal=personal)[0]
        if file != instructions.file:
            names = instructions.fallbacks(root, personal=personal)
            earlier = names[: names.index(file)] if file in names else []
            found.append(Fallback(provider, file, [instructions.file, *earlier]))
    return found


def harmless_file(root: str, candidates: list[str], fallbacks: list[Fallback]) -> str:
    """The first of a provider's instruction files that may get our block."""
    for fallback in fallbacks:
        if not re.search(INSTRUCTION_FILE, fallback.file):
            raise fallback.refusal("its name does not say that it is prose")
        harmless = [file for file in candidates if file not in fallback.hidden_by]
        if not harmless:
            raise fallback.refusal(f"a new {path_text(candidates[0])} would hide it")
        candidates = harmless
    return candidates[0]
