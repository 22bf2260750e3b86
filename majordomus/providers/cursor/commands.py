"""Cursor's slash commands, which are plain Markdown."""

from majordomus.providers.formats.command_syntax import PATH
from majordomus.providers.formats.markdown import markdown_commands
from majordomus.providers.parts import Syntax

# It fills nothing in: what the person types follows the text, and the model takes that for `$ARGUMENTS`.
_SYNTAX = Syntax(
    patterns={"arguments": r"(\$ARGUMENTS)", "file": rf"(?<!\S)@({PATH})"},
    spellings={"arguments": "$ARGUMENTS", "file": "@%s"},
    escapes={"file": "`%s`"},
)

COMMANDS = markdown_commands(".cursor/commands", _SYNTAX, has_front_matter=False)
