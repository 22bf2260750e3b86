"""GitHub Copilot: files only."""

from __future__ import annotations

from majordomus.errors import Refusal
from majordomus.globs import anywhere, expand_braces
from majordomus.providers.base import EditorProvider, scalar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from majordomus.providers.base import Server

_REPOSITORY_WIDE = ".github/copilot-instructions.md"


class Copilot(EditorProvider):
    id = "copilot"
    title = "Copilot"
    program = "copilot"
    signs = (_REPOSITORY_WIDE, ".github/instructions", ".github/prompts", ".vscode/mcp.json")

    older_rule_files = (_REPOSITORY_WIDE,)
    rules_folder = ".github/instructions"
    rule_suffix = ".instructions.md"
    other_skills_folders = (".github/skills",)
    commands_folder = ".github/prompts"
    command_suffix = ".prompt.md"
    mcp_file = ".vscode/mcp.json"
    mcp_key = "servers"
    json_dialect = "lenient"

    def rule_header(self, description: str, paths: Sequence[str], on_request: bool) -> list[str]:
        globs = ",".join(glob for path in paths for glob in expand_braces(anywhere(path))) or "**"
        return [
            *([f"description: {scalar(description)}"] if description else []),
            *([] if on_request else [f"applyTo: {scalar(globs)}"]),
        ]

    def read_rule_header(self, header: dict[str, Any]) -> tuple[Any, bool]:
        if "excludeAgent" in header:
            raise Refusal("the layer has no form for excludeAgent")
        globs = header.pop("applyTo", [])
        return ([], False) if globs in ("**", "**/*") else (globs, not globs)

    def server_entry(self, server: Server) -> dict[str, Any]:
        return {"type": "stdio", **super().server_entry(server)}
