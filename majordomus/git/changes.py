"""What has changed: in a working tree, and between commits."""

from collections.abc import Collection

from majordomus.git.checkout import UNBORN
from majordomus.git.command import Git, GitTimeout, pathspec
from majordomus.text import legible


class Status:
    """A `git status` running in the background, of the whole checkout or of some paths."""

    def __init__(self, root: str, paths: Collection[str] = ()) -> None:
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
        self._git = Git(root, "status", *options, *pathspec(paths))

    def paths(self, seconds: float = 60) -> list[str]:
        return [entry[3:].rstrip("/") for entry in self._git.paths(seconds)]

    def within(self, seconds: float) -> list[str] | None:
        """The paths as text to store or show. None if git was too slow, or failed."""
        try:
            return None if self._git.wait(seconds).code else [legible(path) for path in self.paths()]
        except GitTimeout:
            return None


def differing(root: str, *revisions: str, paths: Collection[str] = ()) -> Git:
    return Git(root, "diff", "--name-only", "-z", "--no-renames", *revisions, *pathspec(paths))


def unmerged(root: str, base: str, head: str, paths: Collection[str] = ()) -> set[str]:
    """Files that `head` changed since it left `base`, less those that a squash merge has brought over."""
    if base == head or UNBORN in (base, head):
        return set()
    since_fork, from_tip = (differing(root, f"{base}{dots}{head}", paths=paths) for dots in ("...", ".."))
    from_base = set(from_tip.paths())
    # Unrelated histories have no fork, and then every difference counts.
    return from_base if since_fork.wait().code else from_base & set(since_fork.paths())
