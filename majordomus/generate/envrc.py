"""Our block in `.envrc`."""

from majordomus.generate.artifacts import Block
from majordomus.generate.templates import Renderer
from majordomus.layer.policy import Env


def envrc_block(env: Env, present: str | None, renderer: Renderer) -> Block:
    """`present` is the file's text today, or None if there is no such file."""
    return Block(".envrc", renderer.ours("envrc.sh.j2", path=env.path, variables=env.variables).strip())
