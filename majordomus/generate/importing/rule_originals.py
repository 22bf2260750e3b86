"""The rules that providers' folders hold, each with what it means."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.generate.importing.drafts import parts
from majordomus.generate.importing.intake import Intake
from majordomus.generate.places import package_of
from majordomus.globs import anywhere, expand_braces
from majordomus.loads.rules import HIDING_KEYS, scope_in
from majordomus.providers.parts import Rules
from majordomus.providers.registry import PROVIDERS


class Meaning(NamedTuple):
    text: str
    patterns: frozenset[str]
    applies: str


@dataclass(frozen=True)
class Original:
    """`name` and `paths` are from the root, also for one in a package's own folder."""

    provider_id: str
    form: Rules
    path: str
    name: str
    header: dict[str, Any]
    paths: list[str]
    body: str
    meaning: Meaning


def originals(intake: Intake) -> Iterator[Original]:
    for provider in PROVIDERS.values():
        if not (form := provider.rules):
            continue
        found = list(intake.originals(form.folder, form.suffix, form.single_files))
        for package in intake.nested(form.folder):
            inside = intake.originals(f"{package}/{form.folder}", form.suffix)
            found += [(path, f"{package}/{name}") for path, name in inside]
        for path, name in found:
            try:
                yield _read(provider.id, form, path, name, intake.text(path))
            except Refusal as reason:
                intake.leave(path, reason)


def meaning_of(text: str, paths: Iterable[str], applies: str) -> Meaning:
    patterns = frozenset(anywhere(one) for path in paths for one in expand_braces(path))
    return Meaning("\n".join(line.rstrip() for line in text.strip().split("\n")), patterns, applies)


def _read(provider_id: str, form: Rules, path: str, name: str, text: str) -> Original:
    header, body = parts(text, path)
    paths, on_request = ([], False) if path in form.single_files else scope_in(form, header)
    if hiding := [key for key in HIDING_KEYS if key in header]:
        raise Refusal(f"the layer has no form for {hiding[0]}")
    if (package := package_of(path)) and not on_request:
        paths = [_within(package, pattern) for pattern in paths or ["**"]]
    applies = "by path" if paths else "always"
    if on_request:  # An agent finds one by its description. With none, only a person names it.
        applies = "on request" if header.get("description") else "manual"
    # Keys that the layer does not know are kept as x- keys, where they do nothing.
    kept = {
        key if key == "description" and isinstance(value, str) else f"x-{key}": value
        for key, value in header.items()
        if value
    }
    return Original(provider_id, form, path, name, kept, paths, body, meaning_of(body, paths, applies))


def _within(package: str, pattern: str) -> str:
    """The pattern from the root. People write a package's patterns both from the package and from the root."""
    return (
        pattern if pattern.startswith(f"{package}/") else f"{package}/{'**' if pattern == '**' else anywhere(pattern)}"
    )
