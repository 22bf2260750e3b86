"""What became of the work that was recorded on a branch."""

from majordomus.git.ancestry import came_by_merge, is_ancestor, is_copied, is_present
from majordomus.git.branches import Branches, Mark
from majordomus.git.checkout import is_commit_id
from majordomus.git.command import Git
from majordomus.git.landing import Work, arrival, describe_work, has_arrived
from majordomus.text import legible

_MOST_TRIES = 4  # Of a branch's later commits, this many from each end are looked for.


def has_landed(branches: Branches, mark: Mark, work: Work | None) -> bool:
    """Whether the trunk has it, as it was finished or as its branch went on to change it."""
    if not work:
        return _has_branch_landed(branches, mark)
    return _holds(branches, mark, work, branches.tips.trunk_tips)


def is_in_checkout(branches: Branches, mark: Mark, work: Work | None) -> bool:
    """Whether this checkout holds it, committed or not."""
    checkout = branches.checkout
    if not work:
        return branches.is_here(mark) or _has_branch_landed(branches, mark, [checkout.head])
    if not work.uncommitted and work.tip == checkout.head:
        return True
    if work.uncommitted and mark.worktree == checkout.root and _is_on_disk(branches, work):
        return True
    return _holds(branches, mark, work, [checkout.head])


def was_discarded(branches: Branches, mark: Mark) -> bool:
    """Whether its branch is gone, and is known never to have reached the trunk."""
    if branches.name_now(mark):
        return False
    root, trunk, trail = branches.checkout.root, branches.tips.trunk_tips, branches.trail(mark)
    if not trail and not mark.birth:  # It may never have been on this machine.
        return False
    tip = trail[-1] if trail else mark.head
    if not is_present(root, tip):
        return False
    if mark.began_at(tip):
        # With its worktree's reflog gone, only a trunk that has not moved shows that nothing came of it.
        return bool(trail) or all(is_ancestor(root, one, [tip]) for one in trunk)
    if Git(root, "for-each-ref", "--count=1", f"--contains={tip}", "refs/heads", "refs/remotes").text():
        return False
    # A review may have changed some of the lines, and the branch may have gone on after it was squashed.
    commits = [one for one in _ends(trail or [tip]) if not mark.began_at(one) and is_present(root, one)]
    works = (describe_work(root, trunk, commit) for commit in commits)
    return not any(
        arrival(root, work, trunk).share > 0.5 or _is_named_by_a_squash(root, work, trunk)
        for work in works
        if work.paths
    )


def _holds(branches: Branches, mark: Mark, work: Work, tips: list[str]) -> bool:
    root = branches.checkout.root
    found = arrival(root, work, tips)
    if found.is_complete or (work.paths and not found.touches_all):
        return found.is_complete
    if _is_named_by_a_squash(root, work, tips):
        return True
    for commit in _ends(branches.trail(mark._replace(head=work.tip))[1:]):
        # A rebase can drop a commit, and uncommitted files can be thrown away.
        is_carried = (not work.uncommitted and is_copied(root, work.tip, commit)) or has_arrived(root, work, [commit])
        if is_carried and is_ancestor(root, commit, tips):
            return True
        if is_carried and work.paths:
            later = describe_work(root, tips, commit, work.paths)
            if later.paths == work.paths and has_arrived(root, later, tips):
                return True
    return False


def _has_branch_landed(branches: Branches, mark: Mark, tips: list[str] | None = None) -> bool:
    """Whether the whole branch has landed. It serves for a record that does not describe its work."""
    root, tips = branches.checkout.root, tips or branches.tips.trunk_tips
    name = branches.name_now(mark)
    if name == branches.tips.trunk and is_ancestor(root, mark.head, tips):
        return True
    tip = branches.continuation(mark)
    live = branches.tips.local.get(name or "")
    if not tip and live and is_ancestor(root, mark.head, [live]):
        tip = live
    if not is_present(root, commit := tip or mark.head):
        return False
    if is_ancestor(root, commit, tips):  # That also holds for a branch with no commit of its own.
        birth = branches.lineage(name).birth if name else None
        if mark.began_at(commit) or (birth and birth.commit == commit):
            return came_by_merge(root, commit, tips) and not mark.began_at(commit)
        return bool(tip or mark.birth) or came_by_merge(root, commit, tips)
    work = describe_work(root, tips, commit)
    return has_arrived(root, work, tips) or _is_named_by_a_squash(root, work, tips)


def _is_named_by_a_squash(root: str, work: Work, tips: list[str]) -> bool:
    """Whether a commit lists the work's tip in the message that `git merge --squash` proposes."""
    if work.uncommitted or not tips or not is_commit_id(work.tip) or not is_commit_id(work.base):
        return False
    message = ("--all-match", "--grep=^Squashed commit of the following:$", f"--grep=^commit {work.tip}$")
    return bool(Git(root, "rev-list", "-1", *message, *tips, f"^{work.base}", "--").answer())


def _is_on_disk(branches: Branches, work: Work) -> bool:
    """Whether its files still differ from the commit that it was finished on."""
    checkout = branches.checkout
    if checkout.head != work.tip and not is_ancestor(checkout.root, work.tip, [checkout.head]):
        return False
    status = Git(checkout.root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return {legible(entry[3:]) for entry in status.paths()}.issuperset(set(work.uncommitted) & set(work.paths))


def _ends(commits: list[str]) -> list[str]:
    """The first few and the last few commits, newest first."""
    return list(dict.fromkeys(reversed(commits[:_MOST_TRIES] + commits[-_MOST_TRIES:])))
