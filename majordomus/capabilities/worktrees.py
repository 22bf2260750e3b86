"""The repository's checkouts."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TYPED, capability
from majordomus.git.worktrees import trunk
from majordomus.guard.deleting import Loss
from majordomus.sessions.roster import Roster
from majordomus.views.json_types import Worktrees
from majordomus.worktrees import managing
from majordomus.worktrees.survey import survey


@capability("read", ROUTE)
def worktrees(call: Call) -> Worktrees:
    """Each checkout with its branch, its distance from the trunk, its changed files and its peers."""
    (name, head), peers = trunk(call.checkout), Roster(call.space).attached
    return {
        "trunk": name,
        "worktrees": [
            {
                "path": worktree.path,
                "branch": worktree.branch,
                "exists": worktree.exists,
                "ahead": ahead,
                "behind": behind,
                "changed": changed,
                "peers": [peer.name for peer in peers if peer.worktree == worktree.path],
            }
            for worktree, ahead, behind, changed in survey(call.checkout, head)
        ],
    }


@capability("files", TYPED)
def worktree_create(call: Call, branch: str, start: str | None = None) -> tuple[str, list[str]]:
    """Make a checkout that is ready to enter."""
    from majordomus.generate.operations import wired_files  # All of `generate`, which listing does not need.

    return managing.create(call.space, branch, start, wired_files(call.checkout.root))


@capability("files", TYPED)
def worktree_remove(call: Call, name: str, force: bool = False) -> tuple[str, list[Loss]]:
    """Remove a checkout, unless work would be lost."""
    return managing.remove(call.space, name, force=force)
