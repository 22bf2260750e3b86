"""The `baselines` table: a session's checkouts at one moment, so that later changes can be told from earlier ones."""

import json
import time
from typing import NamedTuple

from majordomus.files import signature
from majordomus.git.changes import Status
from majordomus.git.checkout import Checkout
from majordomus.state.database import Database
from majordomus.state.table import Table

_MOST_FILES = 5000
_STATUS_SECONDS = 1.5


class Baseline(NamedTuple):
    session_id: int
    worktree: str
    branch: str
    head: str
    dirty: str  # A snapshot.
    taken_at: float


_BASELINES = Table("baselines", Baseline, ("session_id", "worktree"))


def snapshot_of(root: str, dirty: list[str] | None) -> str:
    """JSON: each changed file with its signature, or null where that is unknown or too much to keep."""
    if dirty is None or len(dirty) > _MOST_FILES:
        return "null"
    return json.dumps({path: signature(f"{root}/{path}") for path in dirty})


def files_in(snapshot: str) -> dict[str, str] | None:
    files: dict[str, str] | None = json.loads(snapshot)
    return files


def find(db: Database, session_id: int, worktree: str) -> Baseline | None:
    return _BASELINES.first(db, "session_id = ? AND worktree = ?", session_id, worktree)


def take(db: Database, session_id: int, checkout: Checkout, snapshot: str) -> None:
    branch, head = checkout.position()
    _BASELINES.write(db, Baseline(session_id, checkout.root, branch, head, dirty=snapshot, taken_at=time.time()))


def take_first(db: Database, session_id: int, checkout: Checkout) -> None:
    """For a session that has moved to this checkout: what is dirty there already is not its work."""
    if not find(db, session_id, checkout.root):
        take(db, session_id, checkout, snapshot_of(checkout.root, Status(checkout.root).within(_STATUS_SECONDS)))


def drop(db: Database, session_id: int) -> None:
    _BASELINES.delete(db, "session_id = ?", session_id)
