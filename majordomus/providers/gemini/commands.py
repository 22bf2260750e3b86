"""Gemini CLI's slash commands, which are TOML."""

import json
from collections.abc import Mapping
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.formats.markdown import header_lines, markdown
from majordomus.providers.parts import Commands, Syntax

# It has no escapes, and it counts braces to find where a command ends.
_SYNTAX = Syntax(
    patterns={
        "shell": r"!\{((?:[^{}]|\{[^{}]*\})*+)\}",
        "file": r"@\{([^{}\n]+)\}",
        "arguments": r"(\{\{args\}\})",
        "other": r"([!@]\{)",
    },
    spellings={"shell": "!{%s}", "file": "@{%s}", "arguments": "{{args}}"},
    reports_absent_files=True,
)


def _write(header: Mapping[str, Any], body: str, marker: str) -> str:
    lines = [f"# {marker}"]
    if "description" in header:
        lines.append(f"description = {json.dumps(header['description'], ensure_ascii=False)}")
    escaped = "\n".join(json.dumps(line, ensure_ascii=False)[1:-1] for line in body.split("\n"))
    return "\n".join([*lines, f'prompt = """\n{escaped}\n"""\n']).replace("\x7f", "\\u007f")


def _read(text: str) -> str:
    import tomllib  # It is slow to load, and only `import` needs it.

    try:
        command = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"not valid TOML: {error}") from None
    body = str(command.pop("prompt", ""))
    return markdown(header_lines({key: str(value) for key, value in command.items()}), "", body)


COMMANDS = Commands(".gemini/commands", ".toml", _write, _read, _SYNTAX, clashes_with_mcp=True)
