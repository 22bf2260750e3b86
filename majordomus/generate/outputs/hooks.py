"""A provider's hooks: the shims, which are scripts that call us, and whatever has the provider run them."""

from collections.abc import Iterator

from majordomus.generate.artifacts import Artifact, File, marker
from majordomus.generate.own_entries import hook_entries
from majordomus.generate.rendering import Renderer
from majordomus.layer.paths import POLICY
from majordomus.providers.provider import Provider


def hook_outputs(provider: Provider, renderer: Renderer) -> Iterator[Artifact]:
    yield from hook_files(provider, renderer)
    yield from hook_entries(provider)


def hook_files(provider: Provider, renderer: Renderer) -> Iterator[File]:
    if not (hooks := provider.hooks):
        return
    for event in hooks.commands:
        text = renderer.ours("shim.sh.j2", provider=provider.id, event=event, marker=marker(POLICY))
        yield File(hooks.shim(event), text.encode(), executable=True)
    for path, write in hooks.files.items():
        yield File(path, write(marker(POLICY)).encode())
