"""The rule files that an agent reads, in its own folders and in those that it borrows."""

from collections.abc import Iterator
from typing import Any

from majordomus.errors import Refusal
from majordomus.globs import anywhere, split_list
from majordomus.loads.files import Files, Parsed
from majordomus.loads.instructions import folders_below
from majordomus.loads.loaded import Loaded, When
from majordomus.providers.loading import Start, within
from majordomus.providers.parts import Rules
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS

_EXCLUDING_KEY = "excludeAgent"
HIDING_KEYS = [
    one.rules.hiding_line.partition(":")[0] for one in PROVIDERS.values() if one.rules and one.rules.hiding_line
]


def scope_in(form: Rules, header: dict[str, Any]) -> tuple[list[str], bool]:
    """A rule file's globs, and whether it is on request. The provider's own keys are taken out of `header`."""
    globs, on_request = form.read_header(header)
    return _listed(globs), on_request


def single_files(files: Files, provider: Provider, start: Start) -> Iterator[Loaded]:
    for path in start.in_chain(*provider.rules.single_files) if provider.rules else ():
        yield Loaded("rule", path, path, files.text(path) or "")


def rule_files(files: Files, provider: Provider, start: Start) -> Iterator[Loaded]:
    if not (own := provider.rules):
        return
    borrowed = [one.rules for one in PROVIDERS.values() if one.rules and one.rules.folder == own.borrowed_folder]
    for form in (own, *borrowed):
        for folder in (*start.chain, *folders_below(files, start, [form.folder])):
            for name in files.under(home := within(folder, form.folder), form.suffix):
                page = files.parsed(path := f"{home}/{name}")
                if page and not set(_listed(page.header.get(_EXCLUDING_KEY))) & set(provider.loading.excluded_as):
                    when, paths = _scope(provider, form, page, folder, is_in_chain=folder in start.chain)
                    yield Loaded("rule", name[: -len(form.suffix)], path, page.body, when, paths)


def _scope(provider: Provider, form: Rules, page: Parsed, folder: str, *, is_in_chain: bool) -> tuple[When, list[str]]:
    try:
        paths, on_request = scope_in(form, {key: page.header[key] for key in page.header if key != _EXCLUDING_KEY})
    except Refusal:
        paths, on_request = [], False
    if paths:
        return "by path", paths if folder == "." else [within(folder, anywhere(path)) for path in paths]
    whole_folder = [] if is_in_chain else [f"{folder}/**"]
    if on_request and not provider.loading.sends_rules_without_globs:
        return "on request" if page.header.get("description") else "manual", whole_folder
    return "always" if is_in_chain else "by path", whole_folder


def _listed(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [one for item in items if item for one in split_list(str(item))]
