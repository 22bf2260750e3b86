"""The instruction files that an agent reads."""

from collections.abc import Iterator, Sequence

from majordomus.loads.files import Files
from majordomus.loads.imports import imports_in
from majordomus.loads.loaded import Loaded
from majordomus.providers.loading import Choices, Start, within


def instruction_files(files: Files, start: Start, choices: Choices) -> list[Loaded]:
    paths = [path for folder in start.chain for path in _present(files, folder, choices.instructions)]
    paths += [path for pattern in choices.patterns for path in files.matching(pattern)]
    texts = {path: files.text(path) for path in paths}
    found = [Loaded("instructions", path, path, text) for path, text in texts.items() if text and text.strip()]
    return found if choices.limit is None else list(_cut(found, choices.limit))


def nested_instruction_files(files: Files, start: Start, choices: Choices) -> Iterator[Loaded]:
    names = [name for group in choices.on_touch for name in group]
    for folder in folders_below(files, start, names):
        for path in _present(files, folder, choices.on_touch):
            yield Loaded("instructions", path, path, files.text(path) or "", "by path", [f"{folder}/**"])


def folders_below(files: Files, start: Start, names: Sequence[str]) -> list[str]:
    """Those under the starting folder that have any of these."""
    folders = {folder for name in names for folder in files.folders_with(name)}
    return sorted(one for one in folders if start.folder == "." or one.startswith(f"{start.folder}/"))


def without_equal_files(files: Files, load: list[Loaded]) -> Iterator[Loaded]:
    """Drop each file that repeats an earlier one's text, unless it has an import or is loaded by path."""
    seen = set()
    for one in load:
        has_import = any(files.text(path) is not None for path in imports_in(one.text, one.path))
        if has_import or one.paths or one.text.strip() not in seen:
            yield one
        seen.add(one.text.strip())


def _present(files: Files, folder: str, groups: Sequence[Sequence[str]]) -> Iterator[str]:
    for group in groups:
        yield from [path for name in group if files.text(path := within(folder, name)) is not None][:1]


def _cut(load: list[Loaded], room: int) -> Iterator[Loaded]:
    for one in load:
        kept = one.text.encode()[: max(room, 0)]
        yield one._replace(text=kept.decode(errors="ignore"), cut=one.size - len(kept))
        room -= len(kept)
