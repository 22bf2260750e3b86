"""Are the generated files current, and does each provider get what they say?"""

import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.operations import check
from majordomus.generate.outputs.bootstrap import SHARED, bootstraps, loaded_files
from majordomus.generate.rendering import Renderer
from majordomus.git.checkout import Checkout
from majordomus.layer.contents import Layer
from majordomus.layer.front_matter import Page
from majordomus.layer.reader import Reader
from majordomus.providers import PROVIDERS, Provider
from majordomus.shell.entering import render_prompt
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
        files = [one.path for one in planned if provider in one.readers]
        replacing = [file for file in provider.replacing_files() if os.path.isfile(f"{root}/{file}")]
        if replacing and files == [SHARED] and SHARED not in loaded_files(reader, provider, replacing):
            remedy = f"add the line `@{SHARED}` to it"
            yield warning(provider.id, f"{replacing[0]} stops {provider.title} from reading {SHARED}; {remedy}")
        if provider.bootstrap == SHARED and replacing:
            files = replacing
        if provider.follows_imports:
            files = [*files, *provider.instruction_files(root)]
        loaded = (*loaded_files(reader, provider, files), *_always_on_rule_files(reader, provider))
        files = [file for file in loaded if os.path.isfile(f"{root}/{file}")]
        size, limit = sum(os.path.getsize(f"{root}/{file}") for file in files), provider.instruction_limit(root)
        reading = f"loads {size:,} bytes on every turn ({listing(files, 3) or 'nothing'})"
        if limit is None or size <= limit:
            yield passed(provider.id, f"{reading}; " + (f"its limit is {limit:,}" if limit else "it has no limit"))
        else:
            # What fits the provider's own default is cut only by a setting, which may be this person's.
            report = failed if size > (provider.default_instruction_limit or 0) else warning
            remedy = "shorten it, or move parts to rules that have `paths`"
            yield report(provider.id, f"{reading}, and cuts all past {limit:,}; {remedy}")


def _always_on_rule_files(reader: Reader, provider: Provider) -> Iterator[str]:
    yield from provider.older_rule_files
    for name in reader.files_under(provider.rules_folder, provider.rule_suffix) if provider.rules_folder else ():
        path = f"{provider.rules_folder}/{name}"
        try:
            header = Page(reader.users_text(path) or "", path).fields()
            paths, on_request = provider.read_rule_header(header)
        except Refusal:
            continue  # One of the user's own, which we cannot judge.
        if not paths and not on_request:
            yield path
