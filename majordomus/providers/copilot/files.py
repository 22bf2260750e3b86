"""GitHub Copilot: files only."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from majordomus.errors import Refusal
from majordomus.globs import anywhere, expand_braces
from majordomus.providers.formats import mcp_json
from majordomus.providers.formats.markdown import markdown_commands, scalar
from majordomus.providers.parts import SHARED_INSTRUCTIONS, Instructions, Rules, Server, Servers, fixed_names
from majordomus.providers.provider import Provider

_TITLE = "Copilot"
_REPOSITORY_WIDE = ".github/copilot-instructions.md"


def _write_rule_header(description: str, paths: Sequence[str], on_request: bool) -> list[str]:
    lines = [f"description: {scalar(description)}"] if description else []
    if not on_request:
        globs = ",".join(glob for path in paths for glob in expand_braces(anywhere(path))) or "**"
        lines.append(f"applyTo: {scalar(globs)}")
    return lines


def _read_rule_header(header: dict[str, Any]) -> tuple[Any, bool]:
    if "excludeAgent" in header:
        raise Refusal("the layer has no form for excludeAgent")
    globs = header.pop("applyTo", [])
    return ([], False) if globs in ("**", "**/*") else (globs, not globs)


def _write_server(server: Server) -> dict[str, Any]:
    return {"type": "stdio", **mcp_json.write_editor_server(_TITLE, server)}


PROVIDER = Provider(
    id="copilot",
    title=_TITLE,
    program="copilot",
    signs=(_REPOSITORY_WIDE, ".github/instructions", ".github/prompts", ".vscode/mcp.json"),
    instructions=Instructions(SHARED_INSTRUCTIONS, loaded=fixed_names(SHARED_INSTRUCTIONS, "CLAUDE.md")),
    skills=(".agents/skills", ".github/skills"),
    servers=Servers(".vscode/mcp.json", "servers", _write_server, partial(mcp_json.read_editor_server, _TITLE)),
    rules=Rules(
        ".github/instructions",
        ".instructions.md",
        "applyTo",
        _write_rule_header,
        _read_rule_header,
        can_be_on_request=True,
        repeats_bootstrap=True,  # Not all of its modes read AGENTS.md.
        single_files=(_REPOSITORY_WIDE,),
    ),
    commands=markdown_commands(".github/prompts", ".prompt.md"),
    json_dialect="lenient",
)
