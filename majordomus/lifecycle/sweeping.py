"""Closing the sessions that have gone without a word."""

from majordomus.sessions.roster import Roster
from majordomus.workspace import Workspace


def sweep(space: Workspace, *, writes: bool, seconds: float = 10) -> None:
    """For a read, only in a copy that it alone sees."""
    if not (gone := Roster(space).departed) or (writes and not space.db.writable):
        return
    from majordomus.lifecycle.closing import close_departed  # A whole subsystem, and there is seldom one.
    from majordomus.lifecycle.pruning import prune

    if not writes:
        space.db.go_on_with_a_copy()
    close_departed(space, gone, seconds)
    if writes:
        prune(space)
