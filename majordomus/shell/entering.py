"""What a shell and a wrapper are told. Both are on a person's way in, so they import little."""

from __future__ import annotations

import functools
import os

from majordomus.layer.paths import PROMPTS
from majordomus.layer.settings import load_settings
from majordomus.text import one_line, path_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from majordomus.git.checkout import Checkout
    from majordomus.layer.settings import Settings


def export_script(checkout: Checkout, shell: str) -> str:
    """Shell code that sets MAJORDOMUS_* and, for direnv, prints the banner."""
    from majordomus.daemon.lease import lease_path
    from majordomus.daemon.status import read_server

    state, lease = read_server(checkout.state_dir, 0.5)
    url = lease.url if lease and state == "ready" else None
    if shell == "fish":
        lines = [f"set -gx MAJORDOMUS_ROOT {_fish_word(checkout.root)}"]
        lines.append(f"set -gx MAJORDOMUS_URL {_fish_word(url)}" if url else "set -e MAJORDOMUS_URL; or true")
        return "\n".join(lines)
    lines = [f"export MAJORDOMUS_ROOT={_word(checkout.root)}"]
    lines.append(f"export MAJORDOMUS_URL={_word(url)}" if url else "unset MAJORDOMUS_URL")
    if shell == "direnv":
        settings = load_settings(checkout, forgiving=True)
        banner = f"majordomus: {one_line(settings.name, 60)} on {path_text(checkout.branch)}, server {state}"
        banner += "; the policy is broken, see `majordomus doctor`" if settings.problem else ""
        lines += [f"watch_file {_word(lease_path(checkout.state_dir))}", f"log_status {_word(banner)}"]
    return "\n".join(lines)


def render_prompt(checkout: Checkout, name: str, provider: str = "") -> str:
    """With `provider`, it is for that wrapper: empty where the agent should start plainly."""
    from majordomus.layer.prompts import find_prompt

    settings = load_settings(checkout)
    if provider and not _autostarts(checkout, settings, name, provider):
        return ""
    from majordomus.layer.mentions import as_first_message, disarmed
    from majordomus.layer.reader import Reader
    from majordomus.layer.sandbox import render_untrusted

    reader = Reader(checkout.root)
    prompt = find_prompt(reader, name)
    values: dict[str, Any] = {
        "project": {"name": settings.name, "summary": settings.summary},
        "commands": settings.commands,
        "provider": provider,
    }
    if prompt.may_use("git"):
        values["git"] = _git_values(checkout)
    if prompt.may_use("peers") or prompt.may_use("task"):
        values |= _board_values(checkout, settings)
    folder = checkout.relative(os.getcwd()) or "."
    text = disarmed(reader, prompt.render(values, functools.partial(render_untrusted, reader)), folder)
    return as_first_message(reader, text, folder) if provider else text


def _autostarts(checkout: Checkout, settings: Settings, name: str, provider: str) -> bool:
    from majordomus.providers import AGENTS

    if provider not in AGENTS or not settings.providers.get(provider, {}).get("wrapper"):
        return False
    has_prompt = os.path.exists(f"{checkout.root}/{PROMPTS}/{name}.md")
    return has_prompt and AGENTS[provider].holds_prompt_until_trusted(checkout.root)


def _git_values(checkout: Checkout) -> dict[str, Any]:
    from majordomus.git.changes import Status
    from majordomus.git.label import short

    changed = Status(checkout.root).within(5)
    branch, head = checkout.position()
    return {"branch": branch, "head": short(head), "changed": changed or [], "dirty": changed != []}


def _board_values(checkout: Checkout, settings: Settings) -> dict[str, Any]:
    """Intents are other sessions' words, so they arrive quoted."""
    from majordomus.overlap.parties import Parties
    from majordomus.sessions.records import attached
    from majordomus.tasks.records import unattended
    from majordomus.text import quoted
    from majordomus.workspace import Workspace

    space = Workspace(checkout, settings)
    parties = Parties(space)
    peers = [
        {"name": party.name, "branch": party.branch, "intent": quoted(party.intent) if party.intent else ""}
        for session in attached(space)
        if (party := parties.of_session(session["id"]))
    ]
    left = [task for task in unattended(space, parties, checkout.branch) if not task["origin"]]
    return {
        "peers": peers,
        "task": {"id": left[0]["id"], "intent": quoted(left[0]["intent"])} if left else None,
    }


def _word(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def _fish_word(text: str) -> str:
    return _word(text.replace("\\", "\\\\"))
