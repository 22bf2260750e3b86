"""Naming an imported skill or prompt, and the agents that it is for."""

import itertools
from collections.abc import Sequence

from majordomus.layer.skills import with_header


def free_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, or that with a number. It is added to `taken`."""
    numbered = (f"{wanted}-{number}" for number in itertools.count(2))
    name = next(one for one in itertools.chain([wanted], numbered) if one not in taken)
    taken.add(name)
    return name


def with_providers(text: str, providers: Sequence[str]) -> str:
    """On one line, which a note can tell the reader to delete."""
    return with_header(text, add=[f"providers: [{', '.join(providers)}]"]) if providers else text
