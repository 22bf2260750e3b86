"""`worktree`: make a checkout that is ready to enter, remove one without losing work."""

import os
import shlex
import shutil
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.files import read_bytes, relative_inside, write_new
from majordomus.git.checkout import UNBORN, checkout_at
from majordomus.git.command import Git
from majordomus.git.tree import Tree
from majordomus.git.worktrees import Worktree, list_worktrees
from majordomus.guard.copying import mode_of_copy
from majordomus.guard.deleting import Loss, commits_on_no_branch, losses
from majordomus.layer.paths import is_supervised
from majordomus.sessions.roster import Roster
from majordomus.text import legible, one_line, path_text
from majordomus.workspace import Workspace
from majordomus.worktrees import direnv


def create(space: Workspace, branch: str, start: str | None, wiring: list[str]) -> tuple[str, list[str]]:
    """The new checkout's path, and what its user should know. Those of the `wiring` that git ignores are copied."""
    is_plain = not branch.startswith("-") and legible(branch) == branch  # It becomes a folder's name.
    if not is_plain or not Git(space.root, "check-ref-format", f"refs/heads/{branch}").says_yes():
        raise Refusal(f"'{one_line(branch)}' is not a valid branch name; choose another")
    if space.checkout.head == UNBORN:
        raise Refusal("the repository has no commit yet; commit first")
    path = f"{_home(space)}/{branch}"
    _require_room(path, branch)
    refs = Git(space.root, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").text().split("\n")
    known = f"refs/heads/{branch}" in refs or any(
        ref.split("/", 3)[3:] == [branch] for ref in refs if "/remotes/" in ref
    )
    target = ("--", path, branch) if known and not start else ("--no-track", "-b", branch, "--", path, start or "HEAD")
    added = Git(space.root, "worktree", "add", "--quiet", *target).wait(600)
    if not checkout_at(path):
        added.content()
    # Git keeps the worktree when its post-checkout hook fails, and so the rest is still owed.
    notes = [f"A git hook failed there: {added.complaint()}. The worktree is ready all the same."] if added.code else []
    if not is_supervised(path):
        return path, [
            *notes,
            "That branch has no .ai/ folder, so agents there are not briefed; commit the layer first.",
        ]
    _copy_ignored(Tree(space.root), Tree(path), wiring)
    return path, notes + _carry_approval(space.root, path)


def remove(space: Workspace, name: str, *, force: bool) -> tuple[str, list[Loss]]:
    """Its path, and what `force` let go. The branch stays."""
    main, *linked = list_worktrees(space.checkout)
    chosen = [one for one in (main, *linked) if legible(name) == one.branch or os.path.realpath(name) == one.path]
    if len(chosen) != 1:
        raise Refusal(f"'{one_line(name)}' does not name one worktree; `majordomus worktree` lists their paths")
    worktree = chosen[0]
    if worktree is main:
        raise Refusal(f"{worktree.path}: the main checkout is never removed")
    if obstacle := _obstacle(space, worktree, linked):
        raise Refusal(f"{worktree.path}: {obstacle}")
    if checkout := checkout_at(worktree.path):
        lost = losses(checkout, main.path)
    else:
        lost = [] if worktree.head == UNBORN else commits_on_no_branch(space.root, worktree.head)
    if lost and not force:
        raise Refusal(f"{worktree.path}: {'. And '.join(map(str, lost))}, or use --force")
    home = _home(space)
    # Git's own check is no help here: it passes ignored files, and refuses any submodule.
    Git(space.checkout.common_dir, "worktree", "remove", "--force", "--", worktree.path).text(600)
    folder = os.path.dirname(worktree.path)
    while relative_inside(folder, home) and os.path.isdir(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
    return worktree.path, lost


def _obstacle(space: Workspace, worktree: Worktree, linked: list[Worktree]) -> str | None:
    """What stands in the way even of `--force`."""
    if peers := [one.name for one in Roster(space).attached if one.worktree == worktree.path]:
        return f"{', '.join(peers)} is attached there; end that session, or finish its task, first"
    if worktree.locked:
        return f"it is locked; run `git worktree unlock {shlex.quote(worktree.path)}` first"
    if inner := [one for one in linked if one is not worktree and relative_inside(one.path, worktree.path)]:
        return f"the worktree {path_text(inner[0].path)} lies inside it; remove that one first"
    if not worktree.exists and os.path.lexists(worktree.path):
        return "git no longer knows the folder as a worktree; run `git worktree repair` first"
    return None


def _require_room(path: str, branch: str) -> None:
    if checkout_at(path):
        raise Refusal(f"{path}: exists already; enter it, or run `majordomus worktree remove {shlex.quote(path)}`")
    nearest = path
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest)
    if nearest == path or not os.path.isdir(nearest):
        raise Refusal(f"{nearest}: in the way of the worktree for {branch}; move it, or choose another name")


def _copy_ignored(source: Tree, target: Tree, names: list[str]) -> None:
    """Those of these files that git ignores in the target too, so none can be committed there."""
    absent = [
        name
        for name in names
        if os.path.isfile(f"{source.root}/{name}") and not os.path.lexists(f"{target.root}/{name}")
    ]
    places = {}
    for name in absent:
        with suppress(Refusal):  # A link that leads out of the repository is not followed.
            places[target.resolve(name)] = source.resolve(name)
    for place in target.ignored(places):
        original = f"{source.root}/{places[place]}"
        os.makedirs(os.path.dirname(f"{target.root}/{place}"), exist_ok=True)
        mode = os.stat(original).st_mode & mode_of_copy(source.root, [places[place]])
        write_new(f"{target.root}/{place}", read_bytes(original) or b"", mode)


def _home(space: Workspace) -> str:
    return f"{list_worktrees(space.checkout)[0].path.removesuffix('.git').rstrip('/')}-wt"


def _carry_approval(source: str, path: str) -> list[str]:
    content = read_bytes(f"{path}/.envrc")
    if content is None or not shutil.which("direnv"):
        return []
    if content == read_bytes(f"{source}/.envrc") and direnv.is_allowed(source) and direnv.allow(path):
        return ["direnv has allowed its .envrc, which is the same as the one you allowed here."]
    return ["Its .envrc is not one that you have allowed here; read it, then run `direnv allow` there."]
