"""Hooks as Copilot and Cursor define them: a version, and for each event a plain list of commands."""

from collections.abc import Callable, Mapping, Sequence

from majordomus.providers.formats.claude_payloads import Definition
from majordomus.providers.parts import Setting, shim_name


def flat_settings(
    file: str, definitions: Sequence[Definition], entry: Callable[[str, int], Mapping[str, object]]
) -> tuple[Setting, ...]:
    """`entry` is given our event and its time limit."""
    settings = [Setting(file, ("version",), 1)]
    for event, name, matcher, timeout in definitions:
        value = {**entry(event, timeout), **({"matcher": matcher} if matcher else {})}
        settings.append(Setting(file, ("hooks", name), value, shim_name(event)))
    return tuple(settings)
