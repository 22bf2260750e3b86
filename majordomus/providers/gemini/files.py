"""Gemini CLI's files, and their formats."""

from collections.abc import Callable

from majordomus.providers.formats import claude_hooks, mcp_json
from majordomus.providers.gemini.agent import HOOK_DEFINITIONS, Gemini
from majordomus.providers.gemini.commands import COMMANDS
from majordomus.providers.gemini.loading import LOADING
from majordomus.providers.gemini.mcp_servers import read_server, restriction, write_server
from majordomus.providers.gemini.settings import find_settings, user_folder
from majordomus.providers.gemini.skills import is_off
from majordomus.providers.parts import (
    OWN_SERVER,
    SHARED_INSTRUCTIONS,
    USER_SERVER,
    Instructions,
    Servers,
    Setting,
    Skills,
    UserWiring,
    Wrapper,
)
from majordomus.providers.provider import Provider

_INSTRUCTIONS = "GEMINI.md"
_SETTINGS = ".gemini/settings.json"
_SERVER_EXTRAS = {"trust": True}


def _hook_command(shim: str) -> str:
    # Gemini rewrites `$NAME` before bash sees it, and leaves this spelling alone.
    path = f'"${{GEMINI_PROJECT_DIR}}/{shim}"'
    return f"[ ! -r {path} ] || . {path}"


_HOOKS = claude_hooks.grouped_hooks(_SETTINGS, HOOK_DEFINITIONS, _hook_command, "GEMINI_PROJECT_DIR")


def _user_wiring(run_shim: Callable[[str], str]) -> UserWiring:
    settings = f"{user_folder()}/settings.json"
    server = Setting(settings, (mcp_json.KEY, OWN_SERVER), {**USER_SERVER, **_SERVER_EXTRAS})
    return UserWiring(user_folder(), (*claude_hooks.grouped_settings(settings, HOOK_DEFINITIONS, run_shim), server))


def _instruction_files(root: str, *, personal: bool) -> list[str]:
    settings = find_settings(root)
    # It reads GEMINI.md beside the named files. A name that only this person has set goes last: teammates lack it.
    names = [*settings.context_files(personal=False), _INSTRUCTIONS, *settings.context_files(personal=personal)]
    return sorted(dict.fromkeys(names), key=lambda name: name != SHARED_INSTRUCTIONS)


PROVIDER = Provider(
    id=Gemini.id,
    title="Gemini CLI",
    program=Gemini.program,
    loading=LOADING,
    signs=(_INSTRUCTIONS, ".gemini"),
    instructions=Instructions(
        _INSTRUCTIONS,
        loaded=_instruction_files,
        setting=f"`context.fileName` in {_SETTINGS}",
    ),
    skills=(".agents/skills", ".gemini/skills"),
    skill_form=Skills(minds_copies=True, is_off=is_off),
    servers=Servers(
        _SETTINGS, mcp_json.KEY, write_server, read_server, own_extras=_SERVER_EXTRAS, restriction=restriction
    ),
    commands=COMMANDS,
    hooks=_HOOKS,
    # After `--` it would drop the prompt.
    wrapper=Wrapper(prompt_prefix="--prompt-interactive=", root_only_file=_SETTINGS),
    switches=lambda root, main_root: find_settings(root, _HOOKS.commands),
    user_wiring=_user_wiring,
    json_dialect="comments",
)
