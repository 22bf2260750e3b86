"""The policy's `export`: copies of the wrapper and of every provider's hooks, in one folder."""

import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.artifacts import File, marker
from majordomus.generate.merge.entries import new_file
from majordomus.generate.outputs.hooks import hook_files
from majordomus.generate.own_entries import hook_entries
from majordomus.generate.rendering import Renderer, render
from majordomus.layer.paths import POLICY
from majordomus.providers.registry import PROVIDERS


def exported_files(folder: str, renderer: Renderer) -> Iterator[File]:
    if os.path.isabs(folder) or not folder.isprintable():
        raise Refusal(f"{POLICY}: export must be a folder of this repository, such as `share`")
    wrapped = [provider for provider in PROVIDERS.values() if provider.wrapper]
    for name in ("session-start.sh", "session-start.fish"):
        yield File(f"{folder}/shell/{name}", render(f"{name}.j2", agents=wrapped, marker=marker(POLICY)).encode())
    for provider in PROVIDERS.values():
        home = f"{folder}/hooks/{provider.id}"
        for file in hook_files(provider, renderer):
            yield File(f"{home}/{os.path.basename(file.path)}", file.content, executable=file.executable)
        entries = hook_entries(provider)
        for path in dict.fromkeys(entry.path for entry in entries):
            yield File(f"{home}/{os.path.basename(path)}", new_file([one for one in entries if one.path == path]))
