"""Catching up: counting the files that commands have changed, and closing the sessions that went without a word."""

from majordomus.sessions import tool_calls
from majordomus.sessions.roster import Roster
from majordomus.workspace import Workspace


def sweep(space: Workspace, *, writes: bool, seconds: float = 10, is_routine: bool = False) -> None:
    """A read changes only a private copy. A routine sweep leaves commands' changes to `hooks/afterwards.py`."""
    db, gone = space.db, Roster(space).departed
    if not (gone or (not is_routine and _worktrees_to_look_at(space))) or (writes and not db.writable):
        return
    if not writes:
        db.go_on_with_a_copy()
    for session, _ in gone:
        tool_calls.cut_off(db, tool_calls.running(db, session.id))
    catch_up_on_commands(space, seconds)
    if not gone:
        return
    from majordomus.lifecycle.closing import close_departed  # Loaded late: a session has seldom gone.
    from majordomus.lifecycle.pruning import prune

    close_departed(space, gone, seconds)
    if writes:
        prune(space)


def catch_up_on_commands(space: Workspace, seconds: float) -> list[Exception]:
    """Returns what failed, which is tried again the next time."""
    if not (worktrees := _worktrees_to_look_at(space)):
        return []
    from majordomus.lifecycle.shell_edits import count_shell_edits  # Loaded late, to keep hooks fast.

    return count_shell_edits(space, worktrees, seconds)


def _worktrees_to_look_at(space: Workspace) -> set[str]:
    return {call.worktree for call in tool_calls.awaiting_look(space.db) if call.ended_at or call.judges_work}
