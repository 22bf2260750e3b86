"""The layer's prompts as slash commands."""

import functools
import os
from collections.abc import Iterator
from typing import Literal

from majordomus.errors import Refusal, suggestion
from majordomus.generate.artifacts import File, marker
from majordomus.generate.digests import is_made_from
from majordomus.generate.ownership import Ownership
from majordomus.generate.rendering import Renderer
from majordomus.layer.audience import is_for
from majordomus.layer.contents import Layer
from majordomus.layer.prompts import Prompt
from majordomus.layer.reader import Reader
from majordomus.providers.formats.command_syntax import CLAUDE_SYNTAX, FileKind, translate
from majordomus.providers.formats.skills import binding_key
from majordomus.providers.parts import Commands, Syntax
from majordomus.providers.registry import PROVIDERS

FORMS = {provider.id: provider.commands for provider in PROVIDERS.values() if provider.commands}
# Values that differ from one moment to the next, which a generated file cannot hold.
_LIVE_VALUES = ("git", "peers", "task", "owed", "provider")


def command_files(reader: Reader, layer: Layer, renderer: Renderer, ours: Ownership) -> Iterator[File]:
    kinds = file_kinds(reader)
    written: dict[str, str] = {}
    for prompt in layer.prompts:
        for file in _files_of(prompt, command_body(layer, prompt, renderer), list(layer.policy.providers), kinds, ours):
            if (other := written.setdefault(file.path, prompt.file)) != prompt.file:
                remedy = "change `called` or `providers` in one"
                raise Refusal(f"{prompt.file}: it and {other} would both be {file.path}; {remedy}")
            yield file


def command_body(layer: Layer, prompt: Prompt, renderer: Renderer) -> str:
    if any(prompt.may_use(name) for name in _LIVE_VALUES):
        return renderer.ours("command.md.j2", name=prompt.name).strip()
    project = layer.policy.project
    values = {"name": project.name or "this repository", "summary": project.summary}
    return prompt.render({"project": values, "commands": layer.policy.commands}, renderer.theirs)


def file_kinds(reader: Reader) -> FileKind:
    @functools.cache
    def kind(path: str) -> Literal["shared", "private", "absent"]:
        if path.startswith(("~", "/")) or not reader.is_shareable(path):
            return "private"
        return "shared" if os.path.exists(f"{reader.root}/{path}") else "absent"

    return kind


def obstacles(prompt: Prompt, body: str, kinds: FileKind) -> dict[str, str]:
    """By provider, why it cannot be given a prompt that is meant for it."""
    return _translations(prompt, body, kinds)[1]


def syntax_of(prompt: Prompt) -> Syntax:
    use = prompt.use()
    if use.syntax and use.syntax not in FORMS:
        raise Refusal(f"{prompt.file}: syntax: none is named {use.syntax!a}; {suggestion(use.syntax, FORMS)}")
    return FORMS[use.syntax].syntax if use.syntax else CLAUDE_SYNTAX


def _translations(prompt: Prompt, body: str, kinds: FileKind) -> tuple[dict[str, str], dict[str, str]]:
    use, source = prompt.use(), syntax_of(prompt)
    texts, reasons = {}, {}
    for name, form in FORMS.items():
        if is_for(use.providers, name):
            try:
                texts[name] = translate(body, source, form.syntax, kinds, may_run=name in use.providers)
            except Refusal as reason:
                reasons[name] = str(reason)
    return texts, reasons


def _files_of(prompt: Prompt, body: str, enabled: list[str], kinds: FileKind, ours: Ownership) -> Iterator[File]:
    use = prompt.use()
    texts, reasons = _translations(prompt, body, kinds)

    def file(name: str, form: Commands, text: str) -> File:
        header = prompt.header(name) | ({form.manual_key: True} if use.manual and form.manual_key else {})
        return File(form.path(use.called), form.write(header, text, marker(prompt.file)).encode(), prompt.file)

    for name in sorted(FORMS.keys() & enabled):
        form = FORMS[name]
        if ours.about(path := form.path(use.called), "adopted") and not use.syntax:
            # Release 0.1.0 kept an imported command in its agent's syntax, except $ARGUMENTS, and set no `syntax`.
            as_imported = body.replace("$ARGUMENTS", translate("$ARGUMENTS", CLAUDE_SYNTAX, form.syntax, kinds))
            if any(is_made_from(line[2], file(name, form, as_imported).content) for line in ours.about(path, "file")):
                texts[name] = as_imported
        if name not in texts and name in reasons and ours.about(path, "adopted"):
            remedy = f"reword it, set `syntax: {name}`, or leave {name} out of `providers`"
            raise Refusal(f"{prompt.file}: cannot be written to your {path}, as {reasons[name]}; {remedy}")
        if name in texts:
            yield file(name, form, texts[name])
        for owner, borrowed in FORMS.items():
            if borrowed.folder != form.borrowed_folder or owner in enabled:
                continue
            if owner in texts and (name in texts or ours.about(borrowed.path(use.called), "adopted")):
                yield file(owner, borrowed, texts[owner])
            elif name in texts and not use.syntax and not use.is_variant and not binding_key(prompt.header(name)):
                yield file(name, borrowed, body)
