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
    return with_header(text, add=[providers_line(providers)]) if providers else text


def providers_line(providers: Sequence[str]) -> str:
    """The `providers` key on a single line, so that a note can quote the line to delete."""
    return f"providers: [{', '.join(providers)}]"
