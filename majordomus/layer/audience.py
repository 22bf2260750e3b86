"""The `providers` key, which limits a rule, a skill or a prompt to some agents."""

from collections.abc import Sequence

from majordomus.errors import Refusal, suggestion
from majordomus.text import one_line


def providers_named(value: object, file: str) -> list[str]:
    """Empty means every provider."""
    if not value:
        return []
    from majordomus.providers import AGENTS  # Few files have the key, and the rest need no provider.

    names = [str(name).strip() for name in (value if isinstance(value, list) else str(value).split(","))]
    if unknown := [name for name in names if name not in AGENTS]:
        raise Refusal(f"{file}: providers: none is named '{one_line(unknown[0])}'; {suggestion(unknown[0], AGENTS)}")
    return names


def is_for(providers: Sequence[str], provider: str) -> bool:
    return not providers or provider in providers
