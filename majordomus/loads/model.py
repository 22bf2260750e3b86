"""One agent's load, as it starts in one folder. What is in a person's home folder is not counted."""

import os
from collections.abc import Iterator

from majordomus.loads.files import Files
from majordomus.loads.imports import imported, without_comments
from majordomus.loads.instructions import (
    folders_below,
    instruction_files,
    nested_instruction_files,
    without_equal_files,
)
from majordomus.loads.loaded import Loaded
from majordomus.loads.rules import rule_files, single_files
from majordomus.loads.skills import commands, skills
from majordomus.providers.loading import Loading, Start
from majordomus.providers.provider import Provider

__all__ = ["Loaded", "bytes_every_turn", "chain_of", "chains_of", "load_of"]


def load_of(files: Files, provider: Provider, folder: str = ".", *, personal: bool = False) -> list[Loaded]:
    """All that the provider loads, with repeats. With `personal`, this person's settings and local files count."""
    start, loading = Start(files.reader.root, folder, personal, files.text), provider.loading
    choices = loading.choose(start)
    whole = [
        *instruction_files(files, start, choices),
        *single_files(files, provider, start),
        *nested_instruction_files(files, start, choices),
    ]
    told = _as_sent(files, loading, start, whole, list(rule_files(files, provider, start)))
    servers = [Loaded("server", name, path, "", "on request") for name, path in choices.servers.items()]
    return [*told, *skills(files, provider, start), *commands(files, provider, start), *servers]


def chains_of(files: Files, provider: Provider, *, personal: bool = False) -> dict[str, list[Loaded]]:
    """For each folder below the root that adds an instruction file, all that it reads when it starts there.

    Rules are left out, so that this stays quick with many folders.
    """
    root, loading = Start(files.reader.root, ".", personal, files.text), provider.loading
    choices = loading.choose(root)
    names = [name for group in (*choices.instructions, *choices.on_touch) for name in group]
    return {
        folder: chain_of(files, provider, folder, personal=personal) for folder in folders_below(files, root, names)
    }


def chain_of(files: Files, provider: Provider, folder: str = ".", *, personal: bool = False) -> list[Loaded]:
    """The instruction files that it reads when it starts in one folder, with repeats."""
    start, loading = Start(files.reader.root, folder, personal, files.text), provider.loading
    return _as_sent(files, loading, start, instruction_files(files, start, loading.choose(start)), [])


def bytes_every_turn(load: list[Loaded]) -> int:
    return sum(one.size for one in load if one.when == "always")


def _as_sent(files: Files, loading: Loading, start: Start, whole: list[Loaded], rules: list[Loaded]) -> list[Loaded]:
    if loading.merges_equal_files:
        whole = list(without_equal_files(files, whole))
    told = [*_with_imports(files, loading, start, whole)]
    told += _with_imports(files, loading, start, rules) if loading.imports_in_rules else rules
    if loading.reads_a_file_once:
        told = _each_file_once(files, told)
    if loading.strips_comments:
        told = [one._replace(text=without_comments(one.text)) for one in told]
    return [one for one in told if one.text.strip() or one.cut]


def _with_imports(files: Files, loading: Loading, start: Start, load: list[Loaded]) -> Iterator[Loaded]:
    below = start.folder if loading.imports_stay_below else "."
    for one in load:
        yield one
        hops = 0 if os.path.basename(one.path) in loading.no_imports_in else loading.import_hops
        for path, importer in imported(files, one.path, one.text, hops, below):
            text = files.text(path) or ""
            yield _without_own_globs(one, start)._replace(name=path, path=path, text=text, imported_by=importer)


def _without_own_globs(importer: Loaded, start: Start) -> Loaded:
    """The scope of what a rule imports: it loads whatever the rule's `paths`, unless the rule is in a nested folder."""
    if importer.kind != "rule":
        return importer
    folder = f"./{importer.path}".partition("/.")[0].removeprefix("./")
    if folder in start.chain:
        return importer._replace(when="always", paths=[])
    return importer._replace(when="by path", paths=[f"{folder}/**"])


def _each_file_once(files: Files, load: list[Loaded]) -> list[Loaded]:
    first: dict[str | None, Loaded] = {}
    for one in sorted(load, key=lambda one: one.when != "always"):
        first.setdefault(files.real(one.path), one)
    return list(first.values())
