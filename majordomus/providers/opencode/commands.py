"""OpenCode's slash commands."""

from collections.abc import Mapping
from typing import Any

from majordomus.providers.formats.command_syntax import PATH
from majordomus.providers.formats.markdown import header_lines, markdown
from majordomus.providers.parts import Commands, Syntax

_SYNTAX = Syntax(
    patterns={
        "shell": r"!`([^`]+)`",
        "position": r"\$([1-9]\d*)",
        "arguments": r"(\$ARGUMENTS)",
        "other": r"(\$0)",
        "file": rf"(?<![\w`])@({PATH})",
    },
    spellings={"shell": "!`%s`", "position": "$%s", "arguments": "$ARGUMENTS", "file": "@%s"},
    escapes={"file": "`%s`"},
    first_position=1,
    runs_unasked=True,
)


def _write(header: Mapping[str, Any], body: str, marker: str) -> str:
    return markdown(header_lines({key: header[key] for key in header if key != "argument-hint"}), marker, body)


COMMANDS = Commands(".opencode/commands", ".md", _write, lambda text: text, _SYNTAX)
