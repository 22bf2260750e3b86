"""Where new checkouts go, and which checkout a typed name means."""

import os
import shlex

from majordomus.errors import Refusal
from majordomus.files import relative_inside
from majordomus.git.checkout import checkout_at, enclosing_checkout
from majordomus.git.layout import BARE
from majordomus.git.worktrees import Worktree
from majordomus.text import legible, one_line


def home(main: Worktree) -> str:
    if main.bare and os.path.basename(main.path) == BARE:
        return os.path.dirname(main.path)
    return f"{main.path.removesuffix('.git').rstrip('/')}-wt"


def room_for(main: Worktree, branch: str) -> str:
    """The path of a new checkout, where nothing is in its way."""
    nearest = path = f"{home(main)}/{branch}"
    if checkout_at(path):
        raise Refusal(f"{path}: exists already; enter it, or run `majordomus worktree remove {shlex.quote(path)}`")
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest)
    around = enclosing_checkout(nearest)
    is_in_another = around and relative_inside(around.root, home(main)) not in (None, ".")
    if nearest == path or not os.path.isdir(nearest) or is_in_another:
        raise Refusal(f"{nearest}: in the way of the worktree for {branch}; move it, or choose another name")
    return path


def named(worktrees: list[Worktree], name: str) -> Worktree:
    chosen = [one for one in worktrees if legible(name) == one.branch or os.path.realpath(name) == one.path]
    if len(chosen) != 1:
        raise Refusal(f"'{one_line(name)}' does not name one worktree; `majordomus worktree` lists their paths")
    return chosen[0]
