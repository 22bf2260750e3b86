"""Copilot's prompt files, which VS Code reads. The CLI reads Claude Code's commands."""

from majordomus.providers.formats.command_syntax import PATH
from majordomus.providers.formats.markdown import markdown_commands
from majordomus.providers.parts import Syntax

_SYNTAX = Syntax(
    patterns={
        "arguments": r"(\$\{input:arguments\})",
        "other": r"(\$\{(?:input:[^{}\n]*|select(?:ion|edText)|file\w*|workspaceFolder\w*)\}|#tool:\S+)",
        "file": rf"#file:({PATH})",
    },
    spellings={"arguments": "${input:arguments}", "file": "#file:%s"},
)

COMMANDS = markdown_commands(".github/prompts", _SYNTAX, ".prompt.md")._replace(borrowed_folder=".claude/commands")
