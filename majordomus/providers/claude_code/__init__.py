"""Claude Code."""

from __future__ import annotations

from majordomus.processes import Process, look_up
from majordomus.providers.agent import Agent, shim_from_root
from majordomus.providers.base import OWN_SERVER, scalar
from majordomus.providers.events import Origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from majordomus.providers.claude_code.settings import ClaudeCodeSettings


class ClaudeCode(Agent):
    id = "claude-code"
    title = "Claude Code"
    program = "claude"
    signs = ("CLAUDE.md", ".claude", ".mcp.json")

    bootstrap = "CLAUDE.md"
    follows_imports = True
    rules_folder = ".claude/rules"
    skills_folder = ".claude/skills"
    commands_folder = ".claude/commands"

    folder = ".claude"
    hooks_file = ".claude/settings.json"
    hooks = (
        ("start", "SessionStart", None),
        ("prompt", "UserPromptSubmit", None),
        ("edit", "PreToolUse", "Edit|Write|MultiEdit|NotebookEdit"),
        ("compact", "PreCompact", None),
        ("end", "SessionEnd", None),
    )
    session_variable = "CLAUDE_CODE_SESSION_ID"
    marker_variable = "CLAUDECODE"
    subfolder_option = "--settings"

    mcp_file = ".mcp.json"
    own_server_extras: Mapping[str, object] = {"alwaysLoad": True}
    own_server_settings = (
        (hooks_file, ("enabledMcpjsonServers",), OWN_SERVER),
        (hooks_file, ("permissions", "allow"), f"mcp__{OWN_SERVER}"),
    )

    def instruction_files(self, root: str, *, personal: bool = True) -> list[str]:
        return [self.bootstrap, ".claude/CLAUDE.md"]

    def replacing_files(self) -> tuple[str, ...]:
        return ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")

    def rule_header(self, description: str, paths: Sequence[str], on_request: bool) -> list[str]:
        return ["paths:", *(f"  - {scalar(path)}" for path in paths)] if paths else []

    def read_rule_header(self, header: dict[str, Any]) -> tuple[Any, bool]:
        return header.pop("paths", []), False

    def hook_command(self, event: str) -> str:
        return shim_from_root('"${CLAUDE_PROJECT_DIR:-.}"', self.shim(event))

    def hooks_obstacle(self, root: str, main_root: str) -> str | None:
        return _settings(root, main_root).hooks_obstacle()

    def server_obstacle(self, root: str, main_root: str) -> str | None:
        return _settings(root, main_root).server_obstacle()

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        pid = origin.variables.get("CLAUDE_PID", "")
        return (look_up(int(pid)), True) if pid.isdigit() else super().process(origin)


def _settings(root: str, main_root: str) -> ClaudeCodeSettings:
    from majordomus.providers.claude_code.settings import ClaudeCodeSettings  # No hook needs it.

    return ClaudeCodeSettings(root, main_root)
