"""What a landing does in git. The merge is made on a detached head, so that no branch ever has to move back."""

import os

from majordomus.errors import Refusal
from majordomus.git.ancestry import is_ancestor
from majordomus.git.branches import Branches
from majordomus.git.changes import Status, differing
from majordomus.git.checkout import DETACHED, Checkout, checkout_at, find_checkout, way_to_end
from majordomus.git.command import Git, pathspec, run_to_its_end
from majordomus.git.worktrees import list_worktrees
from majordomus.landing.journal import Attempt, Journal
from majordomus.text import legible, listing

# Each overrides a setting that would stash, squash, stop half-way or ask.
_MERGE = ("merge", "--quiet", "--no-autostash", "--no-squash", "--commit", "--no-edit", "--no-overwrite-ignore")
_NO_HOOKS = f"core.hooksPath={os.devnull}"


class Conflict(Exception):
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


def merge_trunk(journal: Journal, attempt: Attempt) -> Attempt:
    """Leaves the result checked out in the task's worktree. Raises Conflict, after which `settle` cleans up."""
    root = attempt.worktree
    if is_ancestor(root, attempt.trunk_tip, [attempt.tip]):
        return journal.write(attempt._replace(result=attempt.tip))
    _require_room(root, f"{attempt.tip}...{attempt.trunk_tip}")
    journal.write(attempt)
    run_to_its_end(root, "checkout", "--quiet", "--detach", stdin=journal.lock, setting=_NO_HOOKS)
    message = f"Merge branch '{attempt.trunk}' into {attempt.branch}"
    try:
        run_to_its_end(
            root, *_MERGE, "--ff", "--no-rerere-autoupdate", "-m", message, attempt.trunk_tip, stdin=journal.lock
        )
    except Refusal:
        if unmerged := Git(root, "diff", "--name-only", "-z", "--diff-filter=U").paths():
            raise Conflict([legible(path) for path in unmerged]) from None
        raise
    return journal.write(attempt._replace(result=find_checkout(root).head))


def checkout_of_trunk(attempt: Attempt) -> Checkout | None:
    for worktree in list_worktrees(find_checkout(attempt.worktree)):
        if (
            worktree.bare
            or worktree.branch not in (attempt.trunk, DETACHED)
            or not (found := checkout_at(worktree.path))
        ):
            continue
        if (operation := found.operation()) and Branches(found).here.name == attempt.trunk:
            raise Refusal(
                f"a {operation} of {attempt.trunk} is under way in {found.root}; {way_to_end(operation)} first"
            )
        if found.branch == attempt.trunk:
            return found
    return None


def require_trunk_can_move(attempt: Attempt) -> None:
    if checkout := checkout_of_trunk(attempt):
        status, span = Status(checkout.root), f"{attempt.trunk_tip}..{attempt.result}"
        if both := sorted(set(differing(checkout.root, span).paths()).intersection(status.paths())):
            names = listing([legible(path) for path in both])
            raise Refusal(
                f"{checkout.root} has uncommitted changes in {names}, which this task changes too; commit them first"
            )
        _require_room(checkout.root, span)


def advance_trunk(journal: Journal, attempt: Attempt, *, with_hooks: bool = True) -> bool:
    """False if the trunk is no longer where the attempt found it."""
    if _commit_of(attempt, attempt.trunk) != attempt.trunk_tip:
        return False
    setting = None if with_hooks else _NO_HOOKS
    try:
        if checkout := checkout_of_trunk(attempt):
            run_to_its_end(checkout.root, *_MERGE, "--ff-only", attempt.result, stdin=journal.lock, setting=setting)
        else:
            _move(journal, attempt, attempt.trunk, attempt.trunk_tip, f"merge {attempt.branch}: Fast-forward")
    except Refusal:
        if _commit_of(attempt, attempt.trunk) == attempt.trunk_tip:
            raise
    return has_reached_trunk(attempt)


def has_reached_trunk(attempt: Attempt) -> bool:
    return bool(attempt.result) and is_ancestor(attempt.worktree, attempt.result, [_commit_of(attempt, attempt.trunk)])


def settle(journal: Journal, attempt: Attempt) -> None:
    """Put the worktree back on its branch: with the merge if the trunk has it, and else as it was."""
    checkout = checkout_at(attempt.worktree)
    if checkout and checkout.branch == DETACHED and _is_as_we_left_it(checkout, attempt):
        if checkout.operation() == "merge":
            run_to_its_end(checkout.root, "merge", "--abort", stdin=journal.lock, setting=_NO_HOOKS)
        if has_reached_trunk(attempt) and _commit_of(attempt, attempt.branch) == attempt.tip:
            _move(journal, attempt, attempt.branch, attempt.tip, f"merge {attempt.trunk}: Merge made by land")
        back = ("checkout", "--quiet", "--no-overwrite-ignore", attempt.branch, "--")
        try:
            run_to_its_end(checkout.root, *back, stdin=journal.lock, setting=_NO_HOOKS)
        except Refusal as reason:
            if os.path.exists(f"{checkout.git_dir}/index.lock"):
                raise  # Another git is busy there, so the next command tries again.
            journal.clear()
            remedy = f"see `git status` there, then run `git switch {attempt.branch}`"
            raise Refusal(
                f"{checkout.root} is left on the trial merge, since files changed ({reason}); {remedy}"
            ) from None
    journal.clear()


def _is_as_we_left_it(checkout: Checkout, attempt: Attempt) -> bool:
    """Somebody may have gone on from a killed landing, with a commit or by resolving its conflict."""
    if checkout.operation() == "merge":
        began = os.path.getmtime(f"{checkout.git_dir}/MERGE_HEAD")
        changed = (f"{checkout.root}/{path}" for path in Status(checkout.root).paths())
        is_untouched = all(os.lstat(path).st_mtime <= began for path in changed if os.path.lexists(path))
        return checkout.head == attempt.tip and is_untouched
    if checkout.operation():
        return False
    parents = Git(checkout.root, "rev-list", "-1", "--parents", checkout.head, "--").text().split()[1:]
    return checkout.head in (attempt.tip, attempt.result) or parents == [attempt.tip, attempt.trunk_tip]


def _require_room(root: str, span: str) -> None:
    """Refuse if the change would overwrite an ignored file or folder, which git does without warning."""
    arriving = differing(root, "--diff-filter=A", span).paths()
    places = {"/".join(parts[:end]) for parts in (path.split("/") for path in arriving) for end in range(1, len(parts))}
    taken = [path for path in arriving if os.path.lexists(f"{root}/{path}")]
    taken += [path for path in places if os.path.isfile(f"{root}/{path}")]
    if taken and (untracked := Git(root, "ls-files", "-z", "--others", *pathspec(taken)).paths()):
        lost = [legible(path) for path in untracked if any(f"{path}/".startswith(f"{one}/") for one in taken)]
        if lost:
            raise Refusal(
                f"landing would overwrite {listing(lost)} in {root}, which git does not track; move that aside"
            )


def _move(journal: Journal, attempt: Attempt, branch: str, was: str, why: str) -> None:
    move = ("update-ref", "-m", why, f"refs/heads/{branch}", attempt.result, was)
    run_to_its_end(attempt.worktree, *move, stdin=journal.lock)


def _commit_of(attempt: Attempt, branch: str) -> str:
    return Git(attempt.worktree, "rev-parse", "--verify", f"refs/heads/{branch}").text()
