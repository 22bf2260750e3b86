"""The checkouts of a repository, and its trunk."""

import os
import re
from typing import NamedTuple

from majordomus.git.checkout import DETACHED, UNBORN, Checkout, checkout_at
from majordomus.git.command import Git
from majordomus.text import legible


class Worktree(NamedTuple):
    path: str
    branch: str
    head: str
    bare: bool
    locked: bool

    @property
    def exists(self) -> bool:
        return checkout_at(self.path) is not None


def list_worktrees(checkout: Checkout) -> list[Worktree]:
    """The main checkout, or the bare repository, comes first."""
    # Not `-z`, which needs git 2.36. A path may hold a line end, so it runs up to the next field.
    listed = os.fsdecode(Git(checkout.root, "worktree", "list", "--porcelain").content())
    records = re.findall(r"(?s)worktree (.*?)\n((?:HEAD [0-9a-f]{40}|bare(?=\n)).*?)\n\n", listed)
    found = [_parse_worktree(path, rest) for path, rest in records]
    if found[0].path == checkout.common_dir and not found[0].bare:
        # For a submodule, git names the git directory in place of the main checkout.
        asked = checkout.root if checkout.git_dir == checkout.common_dir else checkout.common_dir
        if root := Git(asked, "rev-parse", "--show-toplevel").answer():
            found[0] = found[0]._replace(path=root)
    return found


def _parse_worktree(path: str, lines: str) -> Worktree:
    fields = dict(line.partition(" ")[::2] for line in lines.split("\n"))
    head = fields.get("HEAD", "")
    return Worktree(
        os.path.realpath(path),
        branch=legible(fields.get("branch", DETACHED).removeprefix("refs/heads/")),
        head=head if head.strip("0") else UNBORN,
        bare="bare" in fields,
        locked="locked" in fields,
    )


def trunk(checkout: Checkout) -> tuple[str, str]:
    """The local branch that work is merged into, and its commit."""
    fields = "--format=%(refname) %(objectname) %(symref)"
    rows = Git(checkout.root, "for-each-ref", fields, "refs/heads", "refs/remotes/origin/HEAD").text()
    refs = {name: (commit, target) for name, commit, target in (row.split(" ") for row in rows.split("\n") if row)}
    default = refs.get("refs/remotes/origin/HEAD", ("", ""))[1].removeprefix("refs/remotes/origin/")
    for name in (default, "main", "master", "trunk"):
        if f"refs/heads/{name}" in refs:
            return name, refs[f"refs/heads/{name}"][0]
    name = Checkout(checkout.root, checkout.common_dir).branch
    return name, refs.get(f"refs/heads/{name}", (UNBORN, ""))[0]


def conflicts(root: str, one: str, other: str) -> list[str] | None:
    """The files on which two commits would conflict, or None if git cannot say (before 2.38)."""
    merge = Git(root, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other).wait()
    tree, *paths = merge.output.decode(errors="replace").split("\0")
    return sorted(filter(None, set(paths))) if tree and merge.code in (0, 1) else None
