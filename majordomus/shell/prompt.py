"""Rendering a prompt with its values, for the wrapper or for whoever asks."""

import functools
import os
from typing import Any

from majordomus.files import read_bytes
from majordomus.git.changes import Status
from majordomus.git.checkout import Checkout
from majordomus.git.label import short
from majordomus.layer.markers import BEGIN
from majordomus.layer.mentions import as_first_message, disarmed
from majordomus.layer.paths import PROMPTS, RECORD, is_local, layer_home
from majordomus.layer.prompts import find_prompt
from majordomus.layer.reader import Reader
from majordomus.layer.settings import Settings, load_settings
from majordomus.providers import AGENTS


def render_prompt(checkout: Checkout, name: str, provider: str = "") -> str:
    """With `provider`, it is for that wrapper: empty where the agent should start plainly."""
    if provider and not _is_wired(checkout.root):
        return ""
    settings = load_settings(checkout)
    if provider and not _autostarts(checkout, settings, name, provider):
        return ""
    from majordomus.layer.sandbox import render_untrusted  # Jinja2, which a plain start does not wait for.

    reader = Reader(checkout.root)
    prompt = find_prompt(reader, name)
    values: dict[str, Any] = {
        "project": {"name": settings.name, "summary": settings.summary},
        "commands": settings.commands,
        "provider": provider,
    }
    if prompt.may_use("git"):
        values["git"] = _git_values(checkout)
    if any(map(prompt.may_use, ("peers", "task", "owed"))):
        from majordomus.shell.prompt_values import state_values  # The database, and all that reads it.

        values |= state_values(checkout, settings)
    folder = checkout.relative(os.getcwd()) or "."
    text = disarmed(reader, prompt.render(values, functools.partial(render_untrusted, reader)), folder)
    return as_first_message(reader, text, folder) if provider else text


def _is_wired(root: str) -> bool:
    """Whether the wiring is in place. `remove` leaves the layer, so the record or the .envrc block decides."""
    if os.path.exists(f"{root}/{RECORD}") or is_local(root):
        return True
    return os.path.isfile(envrc := f"{root}/.envrc") and BEGIN.encode() in (read_bytes(envrc) or b"")


def _autostarts(checkout: Checkout, settings: Settings, name: str, provider: str) -> bool:
    if provider not in AGENTS or not settings.providers.get(provider, {}).get("wrapper"):
        return False
    has_prompt = os.path.exists(f"{layer_home(checkout.root)}/{PROMPTS}/{name}.md")
    return has_prompt and AGENTS[provider].holds_prompt_until_trusted(checkout.root)


def _git_values(checkout: Checkout) -> dict[str, Any]:
    changed = Status(checkout.root).within(5)
    branch, head = checkout.position()
    return {"branch": branch, "head": short(head), "changed": changed or [], "dirty": changed != []}
