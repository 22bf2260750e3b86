"""Cursor: files only."""

from __future__ import annotations

from majordomus.globs import expand_braces
from majordomus.providers.base import EditorProvider, scalar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any


class Cursor(EditorProvider):
    id = "cursor"
    title = "Cursor"
    program = "cursor"
    signs = (".cursor", ".cursorrules")

    older_rule_files = (".cursorrules",)
    rules_folder = ".cursor/rules"
    rule_suffix = ".mdc"
    other_skills_folders = (".cursor/skills",)
    commands_folder = ".cursor/commands"
    mcp_file = ".cursor/mcp.json"

    def rule_header(self, description: str, paths: Sequence[str], on_request: bool) -> list[str]:
        # Bare, though that is not YAML: quoted, Cursor stops matching. It splits at every comma.
        globs = ",".join(glob for path in paths for glob in expand_braces(path))
        return [
            *([f"description: {scalar(description)}"] if description else []),
            *([f"globs: {globs}"] if paths else []),
            f"alwaysApply: {'false' if paths or on_request else 'true'}",
        ]

    def read_rule_header(self, header: dict[str, Any]) -> tuple[Any, bool]:
        globs, always = header.pop("globs", []), str(header.pop("alwaysApply", "")).lower() == "true"
        return ([], False) if always else (globs, not globs)

    def command_text(self, header: Mapping[str, Any], body: str, marker: str) -> str:
        return super().command_text({}, body, marker)
