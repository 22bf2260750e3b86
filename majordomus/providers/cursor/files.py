"""Cursor's files, and their formats."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from majordomus.globs import expand_braces
from majordomus.providers.cursor.agent import HOOK_DEFINITIONS, Cursor
from majordomus.providers.cursor.commands import COMMANDS
from majordomus.providers.cursor.loading import LOADING
from majordomus.providers.formats import mcp_json
from majordomus.providers.formats.claude_hooks import in_sh, shim_from_root
from majordomus.providers.formats.flat_hooks import flat_settings
from majordomus.providers.formats.markdown import scalar
from majordomus.providers.parts import (
    OWN_SERVER,
    SHARED_INSTRUCTIONS,
    USER_SERVER,
    Hooks,
    Instructions,
    Rules,
    Servers,
    Setting,
    UserWiring,
    fixed_names,
    shim_name,
)
from majordomus.providers.provider import Provider

_TITLE = "Cursor"
_SHIMS_FOLDER = ".cursor/hooks"
_ROOT_VARIABLE = "CURSOR_PROJECT_DIR"
_ROOT = f'"${{{_ROOT_VARIABLE}:-.}}"'


def _write_rule_header(description: str, paths: Sequence[str], on_request: bool) -> list[str]:
    lines = [f"description: {scalar(description)}"] if description else []
    if paths:
        # Bare, though that is not YAML: quoted, Cursor stops matching. It splits at every comma.
        lines.append("globs: " + ",".join(glob for path in paths for glob in expand_braces(path)))
    return [*lines, f"alwaysApply: {'false' if paths or on_request else 'true'}"]


def _read_rule_header(header: dict[str, Any]) -> tuple[Any, bool]:
    globs, always = header.pop("globs", []), str(header.pop("alwaysApply", "")).lower() == "true"
    return ([], False) if always else (globs, not globs)


def _hook_settings(folder: str, command: Callable[[str], str]) -> tuple[Setting, ...]:
    return flat_settings(
        f"{folder}/hooks.json", HOOK_DEFINITIONS, lambda event, timeout: {"command": command(event), "timeout": timeout}
    )


def _hook_command(event: str) -> str:
    return in_sh(shim_from_root(_ROOT, f"{_SHIMS_FOLDER}/{shim_name(event)}"))


def _user_wiring(command: Callable[[str], str]) -> UserWiring:
    folder = os.path.expanduser("~/.cursor")  # A user's hooks start there, and not in the project.
    hooks = _hook_settings(folder, lambda event: in_sh(f"cd {_ROOT} || exit 0; {command(event)}"))
    return UserWiring(folder, (*hooks, Setting(f"{folder}/mcp.json", (mcp_json.KEY, OWN_SERVER), USER_SERVER)))


PROVIDER = Provider(
    id=Cursor.id,
    title=_TITLE,
    program=Cursor.program,
    loading=LOADING,
    signs=(".cursor", ".cursorrules"),
    instructions=Instructions(
        SHARED_INSTRUCTIONS, loaded=fixed_names(SHARED_INSTRUCTIONS, "CLAUDE.md"), beside=("CLAUDE.md",)
    ),
    skills=(".agents/skills", ".cursor/skills"),
    servers=Servers(
        ".cursor/mcp.json",
        mcp_json.KEY,
        partial(mcp_json.write_editor_server, _TITLE),
        partial(mcp_json.read_editor_server, _TITLE),
    ),
    rules=Rules(
        ".cursor/rules",
        ".mdc",
        "globs",
        _write_rule_header,
        _read_rule_header,
        can_be_on_request=True,
        single_files=(".cursorrules",),
    ),
    commands=COMMANDS,
    hooks=Hooks(
        _SHIMS_FOLDER,
        {event: _hook_command(event) for event, *_ in HOOK_DEFINITIONS},
        _ROOT_VARIABLE,
        _hook_settings(".cursor", _hook_command),
    ),
    user_wiring=_user_wiring,
    json_dialect="comments",
)
