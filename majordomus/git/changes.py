"""What has changed: in a working tree, and between commits."""

from __future__ import annotations

from majordomus.git.checkout import UNBORN
from majordomus.git.command import Git, GitTimeout, git_with_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_MOST_PATHSPECS = 200
_COMMITTING = ("commit", "cherry-pick", "revert", "am:")


class Status:
    """A `git status` running in the background, of the whole checkout or of some paths."""

    def __init__(self, root: str, paths: Collection[str] = ()) -> None:
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
        self._git = Git(root, "status", *options, *_pathspec(paths))

    def paths(self, seconds: float = 60) -> list[str]:
        return [entry[3:].rstrip("/") for entry in self._git.paths(seconds)]

    def within(self, seconds: float) -> list[str] | None:
        """None if git was too slow, or failed."""
        try:
            return None if self._git.wait(seconds).code else self.paths()
        except GitTimeout:
            return None


def differing(root: str, *revisions: str, paths: Collection[str] = ()) -> Git:
    return Git(root, "diff", "--name-only", "-z", "--no-renames", *revisions, *_pathspec(paths))


def unmerged(root: str, base: str, head: str, paths: Collection[str] = ()) -> set[str]:
    """Files that `head` changed since it left `base`, less those that a squash merge has brought over."""
    if base == head or UNBORN in (base, head):
        return set()
    since_fork, from_tip = (differing(root, f"{base}{dots}{head}", paths=paths) for dots in ("...", ".."))
    failed = [git.wait().code for git in (since_fork, from_tip)]
    return set() if any(failed) else set(since_fork.paths()) & set(from_tip.paths())


def commits_since(root: str, old: str, new: str, when: float) -> list[tuple[str, list[str]]]:
    """The commits made in this checkout after `when`, as (id and subject, files). Pulled ones are not."""
    if new in (old, UNBORN):
        return []
    options = ("--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z", "--max-count=1000")
    log = Git(root, "log", *options, "--format=%x01%h %s", new if old == UNBORN else f"{old}..{new}", "--")
    since = f"--since=@{int(when)} +0000"
    moves = Git(root, "log", "--walk-reflogs", "--no-show-signature", since, "--format=%gs%x00%s").answer()
    entries = [entry.replace("\0\n", "\0", 1).split("\0") for entry in (log.answer() or "").split("\x01")[1:]]
    # By subject, which a rebase keeps. With no reflog, all of them count.
    made_here = {move.partition("\0")[2] for move in (moves or "").split("\n") if move.startswith(_COMMITTING)}
    return [
        (title, [path for path in paths if path])
        for title, *paths in entries
        if not moves or title.partition(" ")[2] in made_here
    ]


def ignored(root: str, paths: Collection[str]) -> set[str]:
    # With the index, check-ignore scans it once a path: seconds in a large repository. It refuses literal
    # pathspecs, so a leading ./ keeps a colon from being magic.
    arguments = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
    git = git_with_input(root, *arguments, content="".join(f"./{path}\0" for path in paths).encode())
    matched = {path.removeprefix("./") for path in git.wait().output.decode().split("\0") if path}
    return matched and matched - set(Git(root, "ls-files", "-z", *_pathspec(matched)).paths())


def _pathspec(paths: Collection[str]) -> tuple[str, ...]:
    return ("--", *paths) if len(paths) <= _MOST_PATHSPECS else ("--",)
