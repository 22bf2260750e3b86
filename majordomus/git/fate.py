"""What became of the work that was recorded on a branch."""

from majordomus.git.branches import Branches, Mark
from majordomus.git.landing import Work, describe_work, has_arrived


def has_landed(branches: Branches, mark: Mark, work: Work | None) -> bool:
    """Whether the trunk has it, as it was finished or as its branch went on to change it."""
    root, tips = branches.checkout.root, branches.tips.trunk_tips
    if work and has_arrived(root, work, tips):
        return True
    tip = branches.continuation(mark._replace(head=work.tip) if work else mark)
    if not tip or (work and tip == work.tip):
        return False
    return has_arrived(root, describe_work(root, tips, tip, work.paths if work else ()), tips)


def is_in_checkout(branches: Branches, mark: Mark, work: Work | None) -> bool:
    """Whether this checkout holds it, committed or not."""
    checkout = branches.checkout
    if not work or (work.uncommitted and mark.worktree == checkout.root):
        return branches.is_here(mark)
    return has_arrived(checkout.root, work, [checkout.head])


def was_discarded(branches: Branches, mark: Mark) -> bool:
    """Whether its branch is gone, and is known never to have reached the trunk."""
    if branches.name_now(mark) or not (tip := branches.continuation(mark)):
        return False
    return mark.birth.startswith(tip[:12]) or not has_landed(branches, mark, None)
