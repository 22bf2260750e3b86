"""Cursor: files only."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from majordomus.globs import expand_braces
from majordomus.providers.formats import mcp_json
from majordomus.providers.formats.markdown import markdown_commands, scalar
from majordomus.providers.parts import SHARED_INSTRUCTIONS, Instructions, Rules, Servers, fixed_names
from majordomus.providers.provider import Provider

_TITLE = "Cursor"


def _write_rule_header(description: str, paths: Sequence[str], on_request: bool) -> list[str]:
    lines = [f"description: {scalar(description)}"] if description else []
    if paths:
        # Bare, though that is not YAML: quoted, Cursor stops matching. It splits at every comma.
        lines.append("globs: " + ",".join(glob for path in paths for glob in expand_braces(path)))
    return [*lines, f"alwaysApply: {'false' if paths or on_request else 'true'}"]


def _read_rule_header(header: dict[str, Any]) -> tuple[Any, bool]:
    globs, always = header.pop("globs", []), str(header.pop("alwaysApply", "")).lower() == "true"
    return ([], False) if always else (globs, not globs)


PROVIDER = Provider(
    id="cursor",
    title=_TITLE,
    program="cursor",
    signs=(".cursor", ".cursorrules"),
    instructions=Instructions(SHARED_INSTRUCTIONS, loaded=fixed_names(SHARED_INSTRUCTIONS, "CLAUDE.md")),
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
        repeats_bootstrap=True,  # Not all of its modes read AGENTS.md.
        single_files=(".cursorrules",),
    ),
    commands=markdown_commands(".cursor/commands", has_front_matter=False),
    json_dialect="comments",
)
