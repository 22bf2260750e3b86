"""Our block in `.envrc`.

Where we made the file, the block also loads the one that direnv loaded until then. The block itself remembers
who made the file, so its text is the same on every machine and survives lines that a person adds.
"""

import shlex

from majordomus.generate.artifacts import Block
from majordomus.generate.merge.blocks import own_text
from majordomus.generate.merge.git_conflicts import settle_block
from majordomus.generate.rendering import Renderer
from majordomus.layer.markers import find_block
from majordomus.layer.policy import Env

_FILE = ".envrc"
# Text that the template writes where we made the file, and where we found it empty.
_INHERITS = "majordomus_inherit"
_WAS_EMPTY = "# This file was empty"


def envrc_block(env: Env, present: str | None, renderer: Renderer, *, was_empty: bool) -> Block:
    """`present` is the file's text today, or None if there is no such file. `was_empty` comes from the record."""
    present = present and settle_block(present, _FILE)
    inherits = present is None or (not was_empty and _was_made_by_us(present))
    was_empty = not inherits and not own_text(present or "", _FILE).strip()
    # The policy's values may be secrets, so they stay out of the template, whose renders are cached.
    lines = [
        *renderer.ours("envrc.sh.j2", inherits=inherits, was_empty=was_empty).strip().split("\n"),
        *(f"PATH_add {_word(folder)}" for folder in reversed(env.path)),
        *(f"export {name}={_word(value)}" for name, value in env.variables.items()),
    ]
    # In a CRLF checkout, the comment absorbs the CR, which the shell would take for part of a word.
    return Block(_FILE, "\n".join(line if line.lstrip().startswith("#") else f"{line} #" for line in lines))


def _word(text: str) -> str:
    """The text quoted for the shell, on one line even if it has line ends."""
    return shlex.quote(text).replace("\n", "'$'\\n''").replace("\r", "'$'\\r''")


def _was_made_by_us(text: str) -> bool:
    if not (block := find_block(text, _FILE)):
        return False
    if block.body.startswith(_WAS_EMPTY):
        return False
    # Release 0.1.0 left neither line. A file that holds nothing but its block is one that it made.
    return f"\n{_INHERITS}" in block.body or not own_text(text, _FILE).strip()
