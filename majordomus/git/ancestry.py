"""Questions to the commit graph. The commit that is asked about may be absent, or not be a commit id at all."""

from collections.abc import Collection

from majordomus.git.checkout import UNBORN, is_commit_id
from majordomus.git.command import Git, git_with_input


def is_present(root: str, commit: str) -> bool:
    return is_commit_id(commit) and Git(root, "cat-file", "-t", commit).answer() == "commit"


def merged(root: str, commits: Collection[str], tips: Collection[str]) -> set[str]:
    """Those of `commits` that are here, and are ancestors of any of `tips`."""
    asked = "".join(f"{commit}\n" for commit in commits if is_commit_id(commit))
    if not asked:
        return set()
    known = git_with_input(root, "cat-file", "--batch-check", content=asked.encode()).text()
    present = {line.partition(" ")[0] for line in known.split("\n") if " commit " in line}
    if present.issubset(tips):
        return present
    limits = "".join(f"{limit}\n" for limit in (*present, *(f"^{tip}" for tip in tips if tip != UNBORN)))
    return present - set(git_with_input(root, "rev-list", "--stdin", content=limits.encode()).text().split())


def is_ancestor(root: str, commit: str, tips: Collection[str]) -> bool:
    if not is_commit_id(commit) or commit == UNBORN:
        return False
    others = (f"^{tip}" for tip in tips if tip != UNBORN)
    return commit in tips or Git(root, "rev-list", "-1", commit, *others, "--").answer() == ""


def fork_point(root: str, commit: str, tips: Collection[str]) -> str | None:
    """The newest commit that it shares with any of `tips`."""
    return Git(root, "merge-base", commit, *tips).answer() if is_commit_id(commit) and tips else None


def came_by_merge(root: str, commit: str, tips: Collection[str]) -> bool:
    """For an ancestor of `tips`: whether it was made on a branch, and never was their own tip."""
    since = Git(root, "rev-list", "--first-parent", "--parents", *tips, f"^{commit}", "--").text()
    return commit not in tips and not any(line.split()[1:2] == [commit] for line in since.split("\n"))


def is_copied(root: str, old: str, new: str) -> bool:
    """Whether `new` has each commit of `old`, or a copy of it, as a rebase or an amendment makes."""
    if not is_commit_id(old):
        return False
    both = f"{old}...{new}"
    lost = _stamps(root, "--cherry-pick", "--left-only", both)
    # A resolved conflict changes the patch, but leaves the author, the date and the subject.
    return lost is not None and (not lost or lost <= (_stamps(root, "--right-only", both) or set()))


def _stamps(root: str, *span: str) -> set[tuple[str, str]] | None:
    options = ("--no-merges", "--no-show-signature", "--no-renames", "--name-only", "--format=%x00%at %ae %s")
    if (listed := Git(root, "log", *options, *span, "--").answer()) is None:
        return None
    commits = (entry.strip().split("\n") for entry in listed.split("\0")[1:])
    return {(stamp, path) for stamp, *paths in commits for path in paths or [""]}
