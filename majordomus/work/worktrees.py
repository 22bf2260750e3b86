"""`worktree`: list the checkouts, make one that is ready to enter, remove one without losing work."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from majordomus.errors import Refusal
from majordomus.files import read_bytes, relative_inside
from majordomus.git.changes import Status, ignored
from majordomus.git.checkout import DETACHED, UNBORN
from majordomus.git.command import Git
from majordomus.git.worktrees import Worktree, list_worktrees, trunk
from majordomus.layer.paths import confined, is_supervised
from majordomus.text import count, listing, one_line
from majordomus.work import direnv, sessions, shapes
from majordomus.work.workspace import Workspace


def overview(space: Workspace) -> shapes.Worktrees:
    name, base = trunk(space.checkout)
    peers = sessions.attached(space)

    def describe(worktree: Worktree) -> shapes.Worktree:
        status = Status(worktree.path) if worktree.exists else None
        behind = ahead = "0" if worktree.head == base else ""
        if not ahead and UNBORN not in (base, worktree.head):
            counts = Git(space.root, "rev-list", "--left-right", "--count", f"{base}...{worktree.head}", "--")
            behind, _, ahead = (counts.answer() or "").partition("\t")
        dirty = status.within(20) if status else None
        return {
            "path": worktree.path,
            "branch": worktree.branch,
            "exists": status is not None,
            "ahead": int(ahead) if ahead else None,
            "behind": int(behind) if behind else None,
            "changed": None if dirty is None else len(dirty),
            "peers": [sessions.name_of(peer) for peer in peers if peer["worktree"] == worktree.path],
        }

    with ThreadPoolExecutor(4) as pool:
        checkouts = [one for one in list_worktrees(space.checkout) if not one.bare]
        return {"trunk": name, "worktrees": list(pool.map(describe, checkouts))}


def create(space: Workspace, branch: str, start: str | None, wiring: list[str]) -> tuple[str, list[str]]:
    """The new checkout's path, and what its user should know. Those of the `wiring` that git ignores are copied."""
    if branch.startswith("-") or Git(space.root, "check-ref-format", f"refs/heads/{branch}").answer() is None:
        raise Refusal(f"'{one_line(branch)}' is not a valid branch name; choose another")
    if space.checkout.head == UNBORN:
        raise Refusal("the repository has no commit yet; commit first")
    path = f"{_home(space)}/{branch}"
    if os.path.lexists(path):
        raise Refusal(f"{path}: exists already; enter it, or run `majordomus worktree remove {branch}`")
    refs = Git(space.root, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").text().split("\n")
    known = f"refs/heads/{branch}" in refs or any(
        ref.split("/", 3)[3:] == [branch] for ref in refs if "/remotes/" in ref
    )
    target = ("--", path, branch) if known and not start else ("--no-track", "-b", branch, "--", path, start or "HEAD")
    Git(space.root, "worktree", "add", "--quiet", *target).text(600)
    if not is_supervised(path):
        return path, ["That branch has no .ai/ folder, so agents there are not briefed; commit the layer first."]
    absent = [
        name for name in wiring if os.path.isfile(f"{space.root}/{name}") and not os.path.lexists(f"{path}/{name}")
    ]
    for name in ignored(path, [confined(path, name) for name in absent]) if absent else ():
        os.makedirs(os.path.dirname(f"{path}/{name}"), exist_ok=True)
        shutil.copy(f"{space.root}/{confined(space.root, name)}", f"{path}/{name}")
    return path, _carry_approval(space.root, path)


def remove(space: Workspace, name: str) -> str:
    """The branch stays."""
    main, *linked = list_worktrees(space.checkout)
    chosen = [one for one in (main, *linked) if name == one.branch or os.path.realpath(name) == one.path]
    if len(chosen) != 1:
        raise Refusal(f"'{one_line(name)}' does not name one worktree; `majordomus worktree` lists their paths")
    worktree = chosen[0]
    if worktree is main:
        raise Refusal(f"{worktree.path}: the main checkout is never removed")
    if at_risk := _at_risk(space, worktree, main, linked):
        raise Refusal(f"{worktree.path}: {at_risk}")
    home = _home(space)
    Git(space.checkout.common_dir, "worktree", "remove", "--", worktree.path).text(600)
    folder = os.path.dirname(worktree.path)
    while relative_inside(folder, home) and os.path.isdir(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
    return worktree.path


def _at_risk(space: Workspace, worktree: Worktree, main: Worktree, linked: list[Worktree]) -> str | None:
    if peers := [sessions.name_of(one) for one in sessions.attached(space) if one["worktree"] == worktree.path]:
        return f"{', '.join(peers)} is attached there; end that session, or finish its task, first"
    if worktree.branch == DETACHED:
        lost = Git(space.root, "rev-list", "--count", worktree.head, "--not", "--branches", "--remotes", "--tags")
        if commits := int(lost.text()):
            return f"{count(commits, 'commit')} on no branch would be lost; make a branch there first"
    if not worktree.exists:
        return None
    if any(one is not worktree and relative_inside(one.path, worktree.path) for one in linked):
        return "another worktree lies inside it; remove that one first"
    if dirty := Status(worktree.path).paths():
        return f"uncommitted changes would be lost ({listing(dirty)}); commit or discard them first"
    # Git deletes ignored files without a word. A folder that is ignored whole is taken for build output.
    entries = Git(worktree.path, "status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=all").paths()
    files = [entry[3:] for entry in entries if not entry.endswith(("/", ".pyc", ".o", ".DS_Store"))]
    if only_here := [file for file in files if not _same_file(f"{worktree.path}/{file}", f"{main.path}/{file}")]:
        return f"ignored files would be lost ({listing(only_here)}); move or delete them first"
    return None


def _same_file(one: str, other: str) -> bool:
    import filecmp

    return os.path.islink(one) or (os.path.isfile(other) and filecmp.cmp(one, other, shallow=False))


def _home(space: Workspace) -> str:
    return f"{list_worktrees(space.checkout)[0].path.removesuffix('.git').rstrip('/')}-wt"


def _carry_approval(source: str, path: str) -> list[str]:
    content = read_bytes(f"{path}/.envrc")
    if content is None or not shutil.which("direnv"):
        return []
    if content == read_bytes(f"{source}/.envrc") and direnv.is_allowed(source) and direnv.allow(path):
        return ["direnv has allowed its .envrc, which is the same as the one you allowed here."]
    return ["Its .envrc is not one that you have allowed here; read it, then run `direnv allow` there."]
