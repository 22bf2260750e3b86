"""Copilot's files, and their formats. The CLI and VS Code read servers and commands from different places."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from majordomus.globs import anywhere, expand_braces
from majordomus.providers.copilot.agent import HOOK_DEFINITIONS, ROOT_VARIABLE, Copilot
from majordomus.providers.copilot.commands import COMMANDS
from majordomus.providers.copilot.loading import LOADING
from majordomus.providers.copilot.mcp_servers import restriction, switch_off
from majordomus.providers.copilot.sessions import own_folder
from majordomus.providers.copilot.settings import OWN_SERVERS, SHARED_SERVERS, find_settings
from majordomus.providers.formats import mcp_json
from majordomus.providers.formats.claude_hooks import shim_from_root
from majordomus.providers.formats.flat_hooks import flat_settings
from majordomus.providers.formats.markdown import scalar
from majordomus.providers.parts import (
    OWN_SERVER,
    SHARED_INSTRUCTIONS,
    USER_SERVER,
    Hooks,
    Instructions,
    Rules,
    Server,
    Servers,
    Setting,
    UserWiring,
    Wrapper,
    fixed_names,
    shim_name,
)
from majordomus.providers.provider import Provider

_TITLE = "Copilot"
_REPOSITORY_WIDE = ".github/copilot-instructions.md"
_HOOKS_FOLDER = ".github/hooks"
_ONLY_IN_THE_CLI = f'[ -n "${ROOT_VARIABLE}" ] || exit 0; '  # VS Code reads these hooks too, and has other payloads.


def _write_rule_header(description: str, paths: Sequence[str], on_request: bool) -> list[str]:
    lines = [f"description: {scalar(description)}"] if description else []
    if not on_request:
        globs = ",".join(glob for path in paths for glob in expand_braces(anywhere(path))) or "**"
        lines.append(f"applyTo: {scalar(globs)}")
    return lines


def _read_rule_header(header: dict[str, Any]) -> tuple[Any, bool]:
    globs = header.pop("applyTo", [])
    return ([], False) if globs in ("**", "**/*") else (globs, not globs)


def _write_server(server: Server) -> dict[str, Any]:
    return {"type": "stdio", **mcp_json.write_editor_server(_TITLE, server)}


def _hook_settings(folder: str, command: Callable[[str], str]) -> tuple[Setting, ...]:
    def entry(event: str, timeout: int) -> dict[str, object]:
        return {"type": "command", "bash": command(event), "timeoutSec": timeout}

    return flat_settings(f"{folder}/majordomus.json", HOOK_DEFINITIONS, entry)


def _hook_command(event: str) -> str:
    return _ONLY_IN_THE_CLI + shim_from_root(f'"${ROOT_VARIABLE}"', f"{_HOOKS_FOLDER}/{shim_name(event)}")


def _user_wiring(command: Callable[[str], str]) -> UserWiring:
    folder = own_folder(os.environ)
    hooks = _hook_settings(f"{folder}/hooks", lambda event: _ONLY_IN_THE_CLI + command(event))
    return UserWiring(folder, (*hooks, Setting(f"{folder}/mcp-config.json", (mcp_json.KEY, OWN_SERVER), USER_SERVER)))


PROVIDER = Provider(
    id=Copilot.id,
    title=_TITLE,
    program=Copilot.program,
    loading=LOADING,
    signs=(_REPOSITORY_WIDE, ".github/instructions", ".github/prompts", ".vscode/mcp.json"),
    instructions=Instructions(
        SHARED_INSTRUCTIONS,
        loaded=fixed_names(SHARED_INSTRUCTIONS, "CLAUDE.md"),
        merged=(SHARED_INSTRUCTIONS, "CLAUDE.md", "GEMINI.md"),
    ),
    skills=(".agents/skills", ".github/skills"),
    servers=Servers(
        ".vscode/mcp.json",
        "servers",
        _write_server,
        partial(mcp_json.read_editor_server, _TITLE),
        restriction=restriction,
        switch_off=switch_off,
        for_cli=tuple(
            Servers(file, mcp_json.KEY, mcp_json.write_server, mcp_json.read_server)
            for file in (SHARED_SERVERS, OWN_SERVERS)
        ),
    ),
    rules=Rules(
        ".github/instructions",
        ".instructions.md",
        "applyTo",
        _write_rule_header,
        _read_rule_header,
        can_be_on_request=True,
        single_files=(_REPOSITORY_WIDE,),
        borrowed_folder=".claude/rules",
        hiding_line='excludeAgent: "coding-agent"',  # VS Code and code review still read such a file.
    ),
    commands=COMMANDS,
    hooks=Hooks(
        _HOOKS_FOLDER,
        {event: _hook_command(event) for event, *_ in HOOK_DEFINITIONS},
        ROOT_VARIABLE,
        _hook_settings(_HOOKS_FOLDER, _hook_command),
        command_key="bash",
    ),
    wrapper=Wrapper(prompt_arguments=(f"--allow-tool={OWN_SERVER}",), prompt_prefix="--interactive="),
    switches=find_settings,
    user_wiring=_user_wiring,
    json_dialect="lenient",
)
