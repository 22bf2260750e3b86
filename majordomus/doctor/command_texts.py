"""The prompts and instruction files that agents read, and the commands that these name."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from majordomus.generate.merge.git_conflicts import settle_block
from majordomus.generate.outputs.bootstrap import bootstraps
from majordomus.generate.rendering import Renderer
from majordomus.layer.contents import Layer
from majordomus.layer.markers import find_block
from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.providers.registry import PROVIDERS

_SHELL_FENCES = ("", "sh", "bash", "zsh", "shell", "console")


@dataclass(frozen=True)
class Text:
    file: str
    text: str
    first_line: int = 1
    is_ours: bool = False  # Whether a bad command there is the layer's fault.
    folder: str = ""  # Where its commands are run.


def agent_texts(reader: Reader, layer: Layer) -> Iterator[Text]:
    for prompt in layer.prompts:
        yield Text(prompt.file, prompt.page.body, prompt.page.lines_before_body + 1, is_ours=True)
    if reader.is_local:  # It has no bootstrap file, and the repository's instructions are not its concern.
        return
    planned = bootstraps(reader, layer, Renderer(reader))
    for bootstrap in planned:
        text = settle_block(reader.users_text(bootstrap.path) or "", bootstrap.path)
        span = find_block(text, bootstrap.path)
        yield Text(bootstrap.path, bootstrap.body, text.count("\n", 0, span.start) + 2 if span else 2, is_ours=True)
        if span:
            text = text[: span.start] + "\n" * text.count("\n", span.start, span.end) + text[span.end :]
        if reader.is_shareable(bootstrap.path):  # A finding quotes its command.
            yield Text(bootstrap.path, text)
    yield from _nested_texts(Files(reader), [bootstrap.path for bootstrap in planned])


def _nested_texts(files: Files, done: list[str]) -> Iterator[Text]:
    """A file that has several names is read once, and its commands run from the folder where it really is."""
    names = dict.fromkeys(provider.instructions.file for provider in PROVIDERS.values())
    named = (files.real(f"{folder}/{name}") for name in names for folder in files.folders_with(name))
    paths = sorted({path for path in named if path} - set(map(files.real, done)))
    private = files.reader.private(paths)
    for path in paths:
        if path not in private and (text := files.text(path)):
            yield Text(path, text, folder=os.path.dirname(path))


def commands_in(markdown: str) -> Iterator[tuple[int, str]]:
    """Each code span, and each line of shell in a code block, with the number of lines before it."""
    fence: str | None = None
    for number, line in enumerate(markdown.split("\n")):
        if opening := re.match(r"\s*+(?:```++|~~~++)\s*+(\w*+)[^`]*+$", line):
            fence = opening[1].lower() if fence is None else None
        elif fence is None and not re.match(r"(?: {4,}|\t|\$ )majordomus ", line):
            yield from ((number, span[2].strip()) for span in re.finditer(r"(?<!`)(`++)(.{1,500}?)(?<!`)\1(?!`)", line))
        elif (fence or "") in _SHELL_FENCES and (fence != "console" or line.lstrip().startswith("$ ")):
            yield number, line.strip().removeprefix("$ ").removesuffix("\\")
