"""The `outcomes` table: how each promise's test ended, for each state of its inputs."""

from typing import NamedTuple

from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.table import Table

_KEPT = 20


class Outcome(NamedTuple):
    promise: str
    digest: str
    passed: bool
    head: str
    ran_at: float
    run_id: int | None = None


_OUTCOMES = Table("outcomes", Outcome, ("promise", "digest"))


def record(db: Database, outcome: Outcome) -> None:
    with db:
        _OUTCOMES.write(db, outcome)
        for old in _OUTCOMES.where(db, "promise = ? ORDER BY ran_at DESC", outcome.promise)[_KEPT:]:
            _OUTCOMES.delete(db, "promise = ? AND digest = ?", old.promise, old.digest)
        events.emit(db, "evidence.recorded", id=outcome.promise, passed=outcome.passed)


def nearest(db: Database, promise: str, digest: str) -> Outcome | None:
    """The one for these inputs, else the latest."""
    return _OUTCOMES.first(db, "promise = ? ORDER BY digest = ? DESC, ran_at DESC", promise, digest)
