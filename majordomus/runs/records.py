"""The `runs` table: each execution of one of the repository's commands."""

import time
from contextlib import closing
from typing import Literal, NamedTuple

from majordomus.errors import Refusal
from majordomus.runs import folders
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.table import Table

Purpose = Literal["check", "finish", "land", "evidence", "setup", "run"]
State = Literal["running", "passed", "failed", "cancelled", "lost"]

KEPT = 500
_KEEP_SECONDS = 30 * 86400
_PRUNED_AT_A_TIME = 50


class Run(NamedTuple):
    name: str
    command: str
    purpose: Purpose
    author: str
    worktree: str
    tree: str  # As it began: see `snapshots.Snapshot.tree`.
    started_at: float
    state: State = "running"
    exit_code: int | None = None  # Only of a command that ended by itself.
    timed_out: bool = False
    tree_after: str = ""  # Only of a pass that another command may reuse.
    ended_at: float | None = None
    id: int = 0  # It stays 0 where the state is read-only, and nothing is stored.


_RUNS = Table("runs", Run)


def begin(db: Database, run: Run) -> Run:
    run = _RUNS.put(db, run)
    events.emit(db, "run.started", id=run.id, name=run.name, purpose=run.purpose, peer=run.author)
    return run


def end(db: Database, run: Run, ended: Run) -> Run:
    with db:
        events.emit(db, "run.ended", id=run.id, name=run.name, state=ended.state, exit_code=ended.exit_code)
        return _RUNS.change(db, run, ended)


def find(db: Database, number: int) -> Run | None:
    run = _RUNS.first(db, "id = ?", number)
    return _as_it_is(db, run) if run else None


def by_id(db: Database, number: int) -> Run:
    if not (run := find(db, number)):
        raise Refusal(f"there is no run {number}, or it has been pruned; `majordomus run list` names the latest")
    return run


def latest(db: Database, most: int) -> list[Run]:
    """Newest first, and with all that are still running."""
    clause = "state = 'running' OR id IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?) ORDER BY id DESC"
    return [_as_it_is(db, run) for run in _RUNS.where(db, clause, most)]


def kept(db: Database) -> list[Run]:
    """All that pruning leaves, newest first."""
    return latest(db, KEPT + _PRUNED_AT_A_TIME)


def passed_on(db: Database, command: str, tree: str, worktree: str) -> Run | None:
    """The command's latest verdict on this tree, if that is a pass which left the tree as it found it."""
    clause = "command = ? AND tree = ? AND worktree = ? AND state IN ('passed', 'failed') ORDER BY id DESC"
    run = _RUNS.first(db, clause, command, tree, worktree)
    return run if run and run.state == "passed" and run.tree_after == tree else None


def record_lost(db: Database) -> None:
    """Call it under the write lock, which keeps a run from ending meanwhile."""
    for run in _RUNS.where(db, "state = 'running'"):
        if not folders.is_held(db.state_dir, run.id):
            end(db, run, run._replace(state="lost", ended_at=time.time()))


def prune(db: Database) -> None:
    """Forget ended runs beyond the newest `KEPT`, and old ones."""
    old = "state != 'running' AND (started_at < ? OR id <= (SELECT max(id) FROM runs) - ?) LIMIT ?"
    for run in _RUNS.where(db, old, time.time() - _KEEP_SECONDS, KEPT, _PRUNED_AT_A_TIME):
        folders.remove(db.state_dir, run.id)  # First, so that a kill leaves no log without its row.
        _RUNS.delete(db, "id = ?", run.id)


def _as_it_is(db: Database, run: Run) -> Run:
    if run.state != "running" or folders.is_held(db.state_dir, run.id):
        return run
    # It may have ended since it was read, and `db` may be a reader's copy.
    with closing(Database(db.state_dir, read_only=True)) as now:
        run = _RUNS.first(now, "id = ?", run.id) or run
    return run._replace(state="lost") if run.state == "running" else run
