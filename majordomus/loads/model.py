"""One agent's load, as it starts in one folder."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from majordomus.errors import Refusal
from majordomus.layer.front_matter import Page
from majordomus.loads.files import Files
from majordomus.providers.provider import Provider


class Loaded(NamedTuple):
    """`text` is what reaches the model once it is loaded. `paths` are from the root."""

    kind: Literal["instructions", "rule", "skill", "command", "server"]
    name: str
    path: str
    text: str
    when: Literal["always", "by path", "on request", "manual"] = "always"
    paths: Sequence[str] = ()


def load_of(files: Files, provider: Provider, folder: str = ".", *, personal: bool = False) -> list[Loaded]:
    """What it gets twice is listed twice. With `personal`, this person's own settings count too."""
    names = provider.instructions.loaded(files.reader.root, personal=personal)
    found = [Loaded("instructions", name, name, text) for name in names if (text := files.text(name)) is not None]
    return [*found, *_rules(files, provider)]


def bytes_every_turn(load: list[Loaded]) -> int:
    return sum(len(one.text.encode()) for one in load if one.when == "always")


def _rules(files: Files, provider: Provider) -> Iterator[Loaded]:
    if not (form := provider.rules):
        return
    for name in files.under(form.folder, form.suffix):
        path = f"{form.folder}/{name}"
        try:
            page = Page(files.text(path) or "", path)
            paths, on_request = form.read_header(page.fields())
        except Refusal:
            continue
        yield Loaded("rule", name, path, page.body, "by path" if paths else "on request" if on_request else "always")
