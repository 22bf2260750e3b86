"""The `decisions` table: choices that later sessions should keep to."""

from typing import NamedTuple

from majordomus.git.branches import Mark
from majordomus.notes.authored import required, signature
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.shared_table import SharedTable
from majordomus.workspace import Workspace


class Decision(NamedTuple):
    uid: str
    author: str
    branch: str
    created_at: float
    what: str
    why: str
    session_id: int | None = None
    birth: str = ""
    head: str = ""
    worktree: str = ""
    pinned: bool = False
    replaces: str | None = None  # A uid.
    retracted_at: float | None = None
    origin: str = ""
    stamps: dict[str, float] = {}
    id: int = 0

    @property
    def mark(self) -> Mark:
        return Mark(self.branch, self.birth, self.head, self.created_at, self.worktree)


DECISIONS = SharedTable("decisions", Decision)


def decide(space: Workspace, session: Session | None, what: str, why: str, uid: str | None = None) -> Decision:
    decision = Decision(
        **signature(space, session, uid),
        what=required(what, "the decision"),
        why=required(why, "the reason (--why)"),
        session_id=session.id if session else None,
    )
    with space.db as db:
        decision = DECISIONS.store(db, decision)
        events.emit(db, "decision.added", id=decision.id, peer=decision.author)
    return decision


def latest(db: Database, limit: int) -> list[Decision]:
    return DECISIONS.where(db, "1 ORDER BY created_at DESC LIMIT ?", limit)


def total(db: Database) -> int:
    return DECISIONS.count(db, "1")


def of_session(db: Database, session_id: int) -> list[Decision]:
    return DECISIONS.where(db, "session_id = ?", session_id)
