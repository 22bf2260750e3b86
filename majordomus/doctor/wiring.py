"""Are the generated files current, and does each provider get what they say?"""

import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.operations import check
from majordomus.generate.outputs.bootstrap import bootstraps, loaded_files
from majordomus.generate.rendering import Renderer
from majordomus.git.checkout import Checkout
from majordomus.layer.contents import Layer
from majordomus.layer.front_matter import Page
from majordomus.layer.reader import Reader
from majordomus.providers.parts import SHARED_INSTRUCTIONS
from majordomus.providers.provider import Provider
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


def instruction_sizes(reader: Reader, layer: Layer) -> Iterator[Finding]:
    root = reader.root
    planned = bootstraps(reader, layer, Renderer(reader))
    for provider in (PROVIDERS[name] for name in layer.policy.providers):
        instructions, shared = provider.instructions, SHARED_INSTRUCTIONS
        files = [one.path for one in planned if provider in one.readers]
        replacing = [file for file in instructions.replacing if os.path.isfile(f"{root}/{file}")]
        if replacing and files == [shared] and shared not in loaded_files(reader, provider, replacing):
            remedy = f"add the line `@{shared}` to it"
            yield warning(provider.id, f"{replacing[0]} stops {provider.title} from reading {shared}; {remedy}")
        if instructions.file == shared and replacing:
            files = replacing
        if instructions.follows_imports:
            files = [*files, *instructions.loaded(root, personal=True)]
        loaded = (*loaded_files(reader, provider, files), *_always_on_rule_files(reader, provider))
        files = [file for file in loaded if os.path.isfile(f"{root}/{file}")]
        size, limit = sum(os.path.getsize(f"{root}/{file}") for file in files), instructions.limit(root)
        reading = f"loads {size:,} bytes on every turn ({listing(files, 3) or 'nothing'})"
        if limit is None or size <= limit:
            yield passed(provider.id, f"{reading}; " + (f"its limit is {limit:,}" if limit else "it has no limit"))
        else:
            # What fits the provider's own default is cut only by a setting, which may be this person's.
            report = failed if size > (instructions.default_limit or 0) else warning
            remedy = "shorten it, or move parts to rules that have `paths`"
            yield report(provider.id, f"{reading}, and cuts all past {limit:,}; {remedy}")


def _always_on_rule_files(reader: Reader, provider: Provider) -> Iterator[str]:
    if not (form := provider.rules):
        return
    yield from form.single_files
    for name in reader.files_under(form.folder, form.suffix):
        path = f"{form.folder}/{name}"
        try:
            header = Page(reader.users_text(path) or "", path).fields()
            paths, on_request = form.read_header(header)
        except Refusal:
            continue  # One of the user's own, which we cannot judge.
        if not paths and not on_request:
            yield path
