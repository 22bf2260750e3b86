"""Making a checkout that is ready to enter."""

import os
import shutil
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.git.checkout import UNBORN, checkout_at, find_checkout
from majordomus.git.command import Git
from majordomus.git.worktrees import list_worktrees, trunk
from majordomus.layer.paths import is_supervised
from majordomus.state.worktree_index import worktree_index
from majordomus.tasks import reserving
from majordomus.tasks.plan import Plan
from majordomus.text import legible, one_line
from majordomus.workspace import Workspace
from majordomus.worktrees import direnv, places
from majordomus.worktrees.local_files import Copies, copy_local_files


class Created(NamedTuple):
    """`is_envrc_allowed` is None where there is no direnv, or no .envrc."""

    path: str
    branch: str
    hook_failure: str
    task: int | None
    why_not_reserved: str
    copies: Copies
    is_supervised: bool
    is_envrc_allowed: bool | None


def create(space: Workspace, branch: str, start: str | None, task: int | None, wiring: list[str]) -> Created:
    """Those of the `wiring` that git ignores are copied, with what .worktreeinclude names."""
    is_plain = not branch.startswith("-") and legible(branch) == branch  # It becomes a folder's name.
    if not is_plain or not Git(space.root, "check-ref-format", f"refs/heads/{branch}").says_yes():
        raise Refusal(f"'{one_line(branch)}' is not a valid branch name; choose another")
    if space.checkout.head == UNBORN:
        raise Refusal("the repository has no commit yet; commit first")
    if task is not None:
        space.db.require_writable()
        reserving.reservable(Plan(space), task)
    path = places.room_for(list_worktrees(space.checkout)[0], branch)
    reserving.end_reservations(space.db, os.path.realpath(path))  # Of an earlier worktree in the same place.
    if not start and _is_known(space.root, branch):
        target: tuple[str, ...] = ("--", path, branch)
    else:
        start = start or ("HEAD" if task is None else trunk(space.checkout)[1])
        target = ("--no-track", "-b", branch, "--", path, start)
    added = Git(space.root, "worktree", "add", "--quiet", *target).wait(600)
    if not checkout_at(path):
        added.content()
    # Git keeps the worktree when its post-checkout hook fails, and so the rest is still owed.
    checkout, supervised = find_checkout(path), is_supervised(path)
    worktree_index(checkout)
    return Created(
        path,
        branch,
        hook_failure=added.complaint() if added.code else "",
        task=task,
        why_not_reserved="" if task is None else _reserve(space, task, checkout.root),
        copies=copy_local_files(space.root, checkout, wiring if supervised else []),
        is_supervised=supervised,
        is_envrc_allowed=_carry_approval(space.root, path) if supervised else None,
    )


def _is_known(root: str, branch: str) -> bool:
    refs = Git(root, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").text().split("\n")
    return f"refs/heads/{branch}" in refs or any(
        ref.split("/", 3)[3:] == [branch] for ref in refs if "/remotes/" in ref
    )


def _reserve(space: Workspace, task: int, root: str) -> str:
    """Reserve the task, or return why not: somebody may have taken it while git made the checkout."""
    try:
        reserving.reserve(Plan(space), task, root)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _carry_approval(source: str, path: str) -> bool | None:
    content = read_bytes(f"{path}/.envrc")
    if content is None or not shutil.which("direnv"):
        return None
    return content == read_bytes(f"{source}/.envrc") and direnv.is_allowed(source) and direnv.allow(path)
