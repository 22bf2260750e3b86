"""The layer's prompts as slash commands."""

from majordomus.generate.artifacts import File, marker
from majordomus.generate.rendering import Renderer
from majordomus.layer.contents import Layer
from majordomus.layer.prompts import Prompt
from majordomus.providers.formats.markdown import markdown_commands
from majordomus.providers.parts import Commands
from majordomus.providers.provider import Provider

# Values that differ from one moment to the next, which a generated file cannot hold.
_LIVE_VALUES = ("git", "peers", "task", "owed", "provider")


def command_body(layer: Layer, prompt: Prompt, renderer: Renderer) -> str:
    if any(prompt.may_use(name) for name in _LIVE_VALUES):
        return renderer.ours("command.md.j2", name=prompt.name).strip()
    project = layer.policy.project
    values = {"name": project.name or "this repository", "summary": project.summary}
    return prompt.render({"project": values, "commands": layer.policy.commands}, renderer.theirs)


def command_forms(provider: Provider, providers: list[Provider]) -> list[Commands]:
    """Its own, and the one that it borrows unless that folder's owner is among `providers`."""
    if not (form := provider.commands):
        return []
    if form.borrowed_folder in ("", *(one.commands.folder for one in providers if one.commands)):
        return [form]
    return [form, markdown_commands(form.borrowed_folder)]


def command_file(provider_id: str, form: Commands, prompt: Prompt, body: str) -> File:
    text = form.write(prompt.header(provider_id), body, marker(prompt.file))
    return File(form.path(prompt.name), text.encode(), prompt.file)
