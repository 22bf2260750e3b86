"""Claude Code's files, and their formats."""

from collections.abc import Sequence
from typing import Any

from majordomus.providers.claude_code.agent import HOOK_DEFINITIONS, ClaudeCode
from majordomus.providers.claude_code.settings import find_settings
from majordomus.providers.formats import claude_hooks, mcp_json
from majordomus.providers.formats.markdown import markdown_commands, scalar
from majordomus.providers.parts import OWN_SERVER, Instructions, Rules, Servers, Setting, Wrapper, fixed_names
from majordomus.providers.provider import Provider

_SETTINGS = ".claude/settings.json"


def _hook_command(shim: str) -> str:
    return claude_hooks.shim_from_root('"${CLAUDE_PROJECT_DIR:-.}"', shim)


def _write_rule_header(description: str, paths: Sequence[str], on_request: bool) -> list[str]:
    return ["paths:", *(f"  - {scalar(path)}" for path in paths)] if paths else []


def _read_rule_header(header: dict[str, Any]) -> tuple[Any, bool]:
    return header.pop("paths", []), False


PROVIDER = Provider(
    id=ClaudeCode.id,
    title="Claude Code",
    program=ClaudeCode.program,
    signs=("CLAUDE.md", ".claude", ".mcp.json"),
    instructions=Instructions(
        "CLAUDE.md",
        loaded=fixed_names("CLAUDE.md", ".claude/CLAUDE.md"),
        replacing=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        follows_imports=True,
    ),
    skills=(".claude/skills",),
    servers=Servers(
        ".mcp.json",
        mcp_json.KEY,
        mcp_json.write_server,
        mcp_json.read_server,
        own_extras={"alwaysLoad": True},
        own_settings=(
            Setting(_SETTINGS, ("enabledMcpjsonServers",), OWN_SERVER, item=OWN_SERVER),
            Setting(_SETTINGS, ("permissions", "allow"), f"mcp__{OWN_SERVER}", item=f"mcp__{OWN_SERVER}"),
        ),
    ),
    rules=Rules(".claude/rules", ".md", "paths", _write_rule_header, _read_rule_header),
    commands=markdown_commands(".claude/commands"),
    hooks=claude_hooks.grouped_hooks(_SETTINGS, HOOK_DEFINITIONS, _hook_command, "CLAUDE_PROJECT_DIR"),
    wrapper=Wrapper(root_only_file=_SETTINGS, subfolder_option="--settings"),
    switches=find_settings,
)
