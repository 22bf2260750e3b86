"""Our block in `.envrc`.

Where we made the file, the block also loads the one that direnv loaded until then. The block itself remembers
who made the file, so its text is the same on every machine and survives lines that a person adds.
"""

from majordomus.generate.artifacts import Block
from majordomus.generate.blocks import own_text
from majordomus.generate.templates import Renderer
from majordomus.layer.markers import find_block
from majordomus.layer.policy import Env

_FILE = ".envrc"
# How the template shows its two cases.
_INHERITS = "majordomus_inherit"
_WAS_EMPTY = "# This file was empty"


def envrc_block(env: Env, present: str | None, renderer: Renderer) -> Block:
    """`present` is the file's text today, or None if there is no such file."""
    inherits = present is None or _was_made_by_us(present)
    was_empty = not inherits and not own_text(present or "", _FILE).strip()
    text = renderer.ours("envrc.sh.j2", inherits=inherits, was_empty=was_empty, path=env.path, variables=env.variables)
    return Block(_FILE, text.strip())


def _was_made_by_us(text: str) -> bool:
    if not (block := find_block(text, _FILE)):
        return False
    if block.body.startswith(_WAS_EMPTY):
        return False
    # Release 0.1.0 left neither line. A file that holds nothing but its block is one that it made.
    return _INHERITS in block.body.split("\n") or not own_text(text, _FILE).strip()
