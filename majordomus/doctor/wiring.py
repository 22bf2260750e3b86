"""Are the generated files current, and does each provider get what they say?"""

import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.operations import check
from majordomus.generate.outputs.bootstrap import bootstraps
from majordomus.generate.rendering import Renderer
from majordomus.git.checkout import Checkout
from majordomus.guard.overwriting import one_name
from majordomus.layer.contents import Layer
from majordomus.layer.reader import Reader
from majordomus.loads.imports import loaded_files
from majordomus.providers.parts import SHARED_INSTRUCTIONS
from majordomus.providers.registry import PROVIDERS
from majordomus.shell.prompt import render_prompt
from majordomus.text import listing
from majordomus.views.findings import failed, passed, warning
from majordomus.views.json_types import Finding


def generated_files(reader: Reader, layer: Layer) -> Iterator[Finding]:
    if stale := [path for _, path in check(reader, layer).changes]:
        yield failed("generated", f"out of date: {listing(stale)}; run `majordomus generate`")
    else:
        yield passed("generated", "every generated file is current")


def prompts_render(checkout: Checkout, layer: Layer) -> Iterator[Finding]:
    for prompt in layer.prompts:
        try:
            render_prompt(checkout, prompt.name)
        except Refusal as problem:
            yield failed("prompts", str(problem))


def hidden_bootstraps(reader: Reader, layer: Layer) -> Iterator[Finding]:
    planned, shared = bootstraps(reader, layer, Renderer(reader)), SHARED_INSTRUCTIONS
    for provider in (PROVIDERS[name] for name in layer.policy.providers):
        replacing = [file for file in provider.instructions.replacing if os.path.isfile(f"{reader.root}/{file}")]
        if not replacing or [one.path for one in planned if provider in one.readers] != [shared]:
            continue
        if one_name(reader.tree, shared) not in loaded_files(reader, provider, replacing):
            remedy = f"add the line `@{shared}` to it" if provider.loading.import_hops else "delete it"
            yield warning(provider.id, f"{replacing[0]} stops {provider.title} from reading {shared}; {remedy}")
