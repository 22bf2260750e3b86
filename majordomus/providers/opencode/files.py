"""OpenCode's files, and their formats."""

import functools
import json
import os
import re
from collections.abc import Callable

from majordomus.files import read_text
from majordomus.providers.agent import EVENTS
from majordomus.providers.opencode.agent import OpenCode
from majordomus.providers.opencode.commands import COMMANDS
from majordomus.providers.opencode.loading import LOADING
from majordomus.providers.opencode.mcp_servers import read_server, write_server
from majordomus.providers.opencode.skills import is_off
from majordomus.providers.parts import (
    OWN_SERVER,
    SHARED_INSTRUCTIONS,
    USER_SERVER,
    Hooks,
    Instructions,
    Servers,
    Setting,
    Skills,
    UserWiring,
    Wrapper,
)
from majordomus.providers.provider import Provider
from majordomus.resources import TEMPLATES

_SETTINGS, _SERVERS_KEY = "opencode.json", "mcp"
_PLUGIN = "plugins/majordomus-session.js"


def _instruction_files(root: str, *, personal: bool) -> list[str]:
    has_shared = os.path.isfile(f"{root}/{SHARED_INSTRUCTIONS}")
    return [SHARED_INSTRUCTIONS] if has_shared else [SHARED_INSTRUCTIONS, "CLAUDE.md"]


def _plugin(name: str, command: Callable[[str], str], marker: str) -> str:
    """The plugin's source. Each copy needs its own `name`, since OpenCode 2 loads only one plugin of a name."""
    commands = {event: command(event) for event in EVENTS}
    values = {"MARKER": marker, "ID": json.dumps(name), "COMMANDS": json.dumps(commands, indent=2)}
    return re.sub(r"__([A-Z]+)__", lambda found: values[found[1]], read_text(f"{TEMPLATES}/opencode-plugin.js") or "")


def _capture(event: str) -> str:
    return f"exec majordomus capture session --provider {OpenCode.id} --event {event}"


def _schema(file: str) -> Setting:
    """The `$schema` entry. We write it, since OpenCode would add it and `remove` would then leave it behind."""
    return Setting(file, ("$schema",), "https://opencode.ai/config.json", is_default=True)


def _user_wiring(command: Callable[[str], str]) -> UserWiring:
    folder = f"{os.environ.get('XDG_CONFIG_HOME') or os.path.expanduser('~/.config')}/opencode"
    file = f"{folder}/{_SETTINGS}"
    return UserWiring(
        folder,
        settings=(_schema(file), Setting(file, (_SERVERS_KEY, OWN_SERVER), write_server(USER_SERVER))),
        files={f"{folder}/{_PLUGIN}": functools.partial(_plugin, "majordomus-user", command)},
    )


PROVIDER = Provider(
    id=OpenCode.id,
    title="OpenCode",
    program=OpenCode.program,
    loading=LOADING,
    signs=(_SETTINGS, "opencode.jsonc", ".opencode"),
    # No `fallbacks`: those would refuse AGENTS.md wherever there is a CLAUDE.md. The plugin keeps that one in view.
    instructions=Instructions(SHARED_INSTRUCTIONS, _instruction_files),
    skills=(".agents/skills", ".opencode/skills"),
    skill_form=Skills(is_off=is_off),
    servers=Servers(
        _SETTINGS,
        _SERVERS_KEY,
        write_server,
        read_server,
        own_settings=(_schema(_SETTINGS),),
        merged_files=("opencode.jsonc",),
    ),
    commands=COMMANDS,
    hooks=Hooks(files={f".opencode/{_PLUGIN}": functools.partial(_plugin, "majordomus", _capture)}),
    wrapper=Wrapper(prompt_prefix="--prompt="),
    user_wiring=_user_wiring,
    json_dialect="lenient",
)
