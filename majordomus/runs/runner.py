"""Running a command that the repository names. Only commands that a caller types may reach this."""

import os
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from types import MappingProxyType
from typing import TextIO

from majordomus.errors import Refusal
from majordomus.runs import folders, logs, records, snapshots
from majordomus.runs.process_group import ProcessGroup
from majordomus.runs.records import Purpose, Run
from majordomus.runs.relaying import Relay
from majordomus.runs.supervising import Stop, signals_put_off, supervise
from majordomus.state.worktree_index import INDEX_VARIABLE, worktree_index
from majordomus.text import one_line
from majordomus.workspace import Workspace

# A rule's check sees only some files, and set-up is run for its effects.
_NEVER_REUSED = ("check", "setup")


def run(
    space: Workspace,
    name: str,
    command: str,
    *,
    purpose: Purpose,
    author: str,
    variables: Mapping[str, str] = MappingProxyType({}),
    to_stdout: bool = False,
) -> Run:
    """Returns it ended. Its output goes to stderr as it comes, which leaves stdout to the report.

    Ctrl-C or SIGTERM cancels it, and then ends the caller as usual. Call it outside any transaction.
    """
    db = space.db
    begun = Run(name, command, purpose, author, space.root, snapshots.take(space.root).tree, time.time())
    with signals_put_off() as signals, ExitStack() as held:
        if db.writable:
            with db:
                records.record_lost(db)
                begun = records.begin(db, begun)
                records.prune(db)
                held.callback(os.close, folders.hold(db.state_dir, begun.id))
        _announce(begun)
        ending = _execute(space, begun, variables, sys.__stdout__ if to_stdout else sys.__stderr__, signals)
        ended = _ended(begun, ending)
        return records.end(db, begun, ended) if begun.id else ended


def _announce(begun: Run) -> None:
    number = f"  # run {begun.id}" if begun.id else ""
    if sys.__stderr__:
        with suppress(OSError):  # Unbuffered, so that a reader who has gone fails no later flush.
            os.write(sys.__stderr__.fileno(), f"$ {one_line(begun.command, 500)}{number}\n".encode())


def _execute(
    space: Workspace, begun: Run, variables: Mapping[str, str], echo: TextIO | None, signals: list[int]
) -> int | Stop:
    state_dir, deadline = space.db.state_dir, time.monotonic() + space.settings.run_seconds

    def must_stop() -> Stop | None:
        if signals or folders.is_asked_to_cancel(state_dir, begun.id):
            return "cancelled"
        return "timed out" if time.monotonic() > deadline else None

    log = logs.Writer(folders.path_of(state_dir, begun.id)) if begun.id else None
    variables = {INDEX_VARIABLE: str(worktree_index(space.checkout)), **variables}
    with ProcessGroup(begun.command, space.root, variables) as group:
        return supervise(group, Relay(group.output, log, echo.fileno() if echo else None), must_stop)


def _ended(begun: Run, ending: int | Stop) -> Run:
    ended = begun._replace(ended_at=time.time())
    if ending == "cancelled":
        return ended._replace(state="cancelled")
    if ending == "timed out":
        return ended._replace(state="failed", timed_out=True)
    if ending:
        return ended._replace(state="failed", exit_code=ending)
    if begun.purpose not in _NEVER_REUSED:
        with suppress(Refusal):  # Without a snapshot, this pass is never reused.
            ended = ended._replace(tree_after=snapshots.take(begun.worktree).tree)
    return ended._replace(state="passed", exit_code=0)
