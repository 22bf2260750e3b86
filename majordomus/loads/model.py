"""One agent's load, as it starts in one folder. What is in a person's home folder is not counted."""

from collections.abc import Iterator

from majordomus.loads.files import Files
from majordomus.loads.imports import imported, without_comments
from majordomus.loads.instructions import instruction_files, nested_instruction_files, without_equal_files
from majordomus.loads.loaded import Loaded
from majordomus.loads.rules import rule_files, single_files
from majordomus.loads.skills import commands, skills
from majordomus.providers.loading import Loading, Start
from majordomus.providers.provider import Provider

__all__ = ["Loaded", "bytes_every_turn", "load_of"]


def load_of(files: Files, provider: Provider, folder: str = ".", *, personal: bool = False) -> list[Loaded]:
    """What it gets twice is listed twice. With `personal`, this person's own settings and CLAUDE.local.md count too."""
    start, loading = Start(files.reader.root, folder, personal, files.text), provider.loading
    choices = loading.choose(start)
    whole = [
        *instruction_files(files, start, choices),
        *single_files(files, provider, start),
        *nested_instruction_files(files, start, choices),
    ]
    if loading.merges_equal_files:
        whole = list(without_equal_files(files, whole))
    rules = list(rule_files(files, provider, start))
    told = [*_with_imports(files, loading, start, whole)]
    told += _with_imports(files, loading, start, rules) if loading.imports_in_rules else rules
    if loading.reads_a_file_once:
        told = _each_file_once(files, told)
    if loading.strips_comments:
        told = [one._replace(text=without_comments(one.text)) for one in told]
    servers = [Loaded("server", name, path, "", "on request") for name, path in choices.servers.items()]
    told = [one for one in told if one.text.strip() or one.cut]
    return [*told, *skills(files, provider, start), *commands(files, provider, start), *servers]


def bytes_every_turn(load: list[Loaded]) -> int:
    return sum(one.size for one in load if one.when == "always")


def _with_imports(files: Files, loading: Loading, start: Start, load: list[Loaded]) -> Iterator[Loaded]:
    below = start.folder if loading.imports_stay_below else "."
    for one in load:
        yield one
        for path, importer in imported(files, one.path, one.text, loading.import_hops, below):
            yield one._replace(name=path, path=path, text=files.text(path) or "", imported_by=importer)


def _each_file_once(files: Files, load: list[Loaded]) -> list[Loaded]:
    first: dict[str | None, Loaded] = {}
    for one in sorted(load, key=lambda one: one.when != "always"):
        first.setdefault(files.real(one.path), one)
    return list(first.values())
