"""The checkouts of a repository, and its trunk."""

import os
import re
from typing import NamedTuple

from majordomus.git.checkout import DETACHED, UNBORN, Checkout, checkout_at
from majordomus.git.command import Git
from majordomus.text import legible

USUAL_TRUNKS = ("main", "master", "trunk")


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


class BranchTips(NamedTuple):
    """`trunk_tips` are the local trunk's commit and the fetched one's."""

    trunk: str
    local: dict[str, str]
    trunk_tips: list[str]

    @property
    def trunk_head(self) -> str:
        return self.local.get(self.trunk) or next(iter(self.trunk_tips), UNBORN)


def branch_tips(checkout: Checkout) -> BranchTips:
    fields = "--format=%(refname) %(objectname) %(symref)"
    rows = Git(checkout.root, "for-each-ref", fields, "refs/heads", "refs/remotes/origin").text()
    refs = {name: (commit, target) for name, commit, target in (row.split(" ") for row in rows.split("\n") if row)}
    local = {name.removeprefix("refs/heads/"): refs[name][0] for name in refs if name.startswith("refs/heads/")}
    default = refs.get("refs/remotes/origin/HEAD", ("", ""))[1].removeprefix("refs/remotes/origin/")
    candidates = (name for name in (default, *USUAL_TRUNKS) if name in local)
    # A clone may have no local trunk, and its only branch must not pass for one.
    fetched = (name for name in (default, *USUAL_TRUNKS) if f"refs/remotes/origin/{name}" in refs)
    name = next(candidates, None) or next(fetched, None) or Checkout(checkout.root, checkout.common_dir).branch
    trunks = (f"refs/heads/{name}", f"refs/remotes/origin/{default or name}", f"refs/remotes/origin/{name}")
    tips = {refs[ref][0] for ref in trunks if ref in refs}
    return BranchTips(name, local, sorted(tips))


def trunk(checkout: Checkout) -> tuple[str, str]:
    """The local branch that work is merged into, and its commit."""
    tips = branch_tips(checkout)
    return tips.trunk, tips.trunk_head


def conflicts(root: str, one: str, other: str) -> list[str] | None:
    """The files on which two commits would conflict, or None if git cannot say (before 2.38)."""
    merge = Git(root, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other).wait()
    tree, *paths = merge.output.decode(errors="replace").split("\0")
    return sorted(filter(None, set(paths))) if tree and merge.code in (0, 1) else None
