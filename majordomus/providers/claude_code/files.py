"""Claude Code's files, and their formats."""

from collections.abc import Callable, Sequence
from typing import Any

from majordomus.providers.claude_code.agent import HOOK_DEFINITIONS, ClaudeCode
from majordomus.providers.claude_code.loading import LOADING
from majordomus.providers.claude_code.mcp_servers import restriction
from majordomus.providers.claude_code.settings import find_settings, state_file, user_folder
from majordomus.providers.claude_code.skills import is_off
from majordomus.providers.formats import claude_hooks, mcp_json
from majordomus.providers.formats.command_syntax import CLAUDE_SYNTAX
from majordomus.providers.formats.markdown import markdown_commands, scalar
from majordomus.providers.parts import (
    MANUAL_KEY,
    OWN_SERVER,
    USER_SERVER,
    Instructions,
    Rules,
    Servers,
    Setting,
    Skills,
    UserWiring,
    Wrapper,
    fixed_names,
)
from majordomus.providers.provider import Provider

_SETTINGS = ".claude/settings.json"
_SERVER_EXTRAS = {"alwaysLoad": True}
_PROJECT = '"${CLAUDE_PROJECT_DIR:-.}"'


def _hook_command(shim: str) -> str:
    return claude_hooks.shim_from_root(_PROJECT, shim)


def _allow_our_tools(file: str) -> Setting:
    return Setting(file, ("permissions", "allow"), f"mcp__{OWN_SERVER}", item=f"mcp__{OWN_SERVER}")


def _user_wiring(run_shim: Callable[[str], str]) -> UserWiring:
    """Without `enabledMcpjsonServers`, which here would start any repository's server of our name unasked."""
    settings, state = f"{user_folder()}/settings.json", state_file()
    # A hook's own folder follows the agent's `cd`.
    hooks = claude_hooks.grouped_settings(
        settings, HOOK_DEFINITIONS, lambda event: f"cd {_PROJECT} 2>/dev/null; {run_shim(event)}"
    )
    server = Setting(state, (mcp_json.KEY, OWN_SERVER), {**USER_SERVER, **_SERVER_EXTRAS})
    return UserWiring(user_folder(), (*hooks, _allow_our_tools(settings), server), locks={state: f"{state}.lock"})


def _write_rule_header(description: str, paths: Sequence[str], on_request: bool) -> list[str]:
    return ["paths:", *(f"  - {scalar(path)}" for path in paths)] if paths else []


def _read_rule_header(header: dict[str, Any]) -> tuple[Any, bool]:
    return header.pop("paths", []), False


PROVIDER = Provider(
    id=ClaudeCode.id,
    title="Claude Code",
    program=ClaudeCode.program,
    loading=LOADING,
    signs=("CLAUDE.md", ".claude", ".mcp.json"),
    instructions=Instructions(
        "CLAUDE.md",
        loaded=fixed_names("CLAUDE.md", ".claude/CLAUDE.md"),
        replacing=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    ),
    skills=(".claude/skills",),
    skill_form=Skills(is_off=is_off),
    servers=Servers(
        ".mcp.json",
        mcp_json.KEY,
        mcp_json.write_server,
        mcp_json.read_server,
        restriction=restriction,
        own_extras=_SERVER_EXTRAS,
        own_settings=(
            Setting(_SETTINGS, ("enabledMcpjsonServers",), OWN_SERVER, item=OWN_SERVER),
            _allow_our_tools(_SETTINGS),
        ),
    ),
    rules=Rules(".claude/rules", ".md", "paths", _write_rule_header, _read_rule_header),
    commands=markdown_commands(".claude/commands", CLAUDE_SYNTAX)._replace(manual_key=MANUAL_KEY),
    hooks=claude_hooks.grouped_hooks(_SETTINGS, HOOK_DEFINITIONS, _hook_command, "CLAUDE_PROJECT_DIR"),
    wrapper=Wrapper(root_only_file=_SETTINGS, subfolder_option="--settings"),
    switches=find_settings,
    user_wiring=_user_wiring,
)
