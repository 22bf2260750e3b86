"""The `sessions` table: one row for each conversation with an agent."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.table import IN_LIST, Table, as_list
from majordomus.text import one_line
from majordomus.workspace import Workspace

PERSON = "shell"  # The provider of a person who announces from a plain shell.


class Session(NamedTuple):
    provider: str
    session: str  # The provider's id for it.
    worktree: str
    branch: str  # This and `head` are where it was last told that git stood.
    head: str
    started_at: float
    seen_at: float
    process: str | None = None
    owns_process: bool = False
    task_id: int | None = None
    briefed: bool = False
    owed_briefing: str | None = "first"  # Or "again", or None.
    ended_at: float | None = None
    end_reason: str | None = None
    status: str = "unknown"  # As its hooks last reported it: see `reported_status.py`.
    status_reason: str = ""
    status_at: float = 0
    awaited: str = ""  # Stands for the tool call that a dialog is open for.
    transcript: str = ""  # A path.
    address: str = ""  # What its provider needs to wake it.
    id: int = 0

    @property
    def name(self) -> str:
        """Short, and safe in a sentence. The end of a long id is its random part."""
        plain = "".join(c for c in self.session if c.isascii() and (c.isalnum() or c in "-_"))
        return f"{self.provider}:{plain if len(plain) <= 20 else plain[-8:]}"

    @property
    def is_person(self) -> bool:
        return self.provider == PERSON


SESSIONS = Table("sessions", Session)
# For browsing: the condition of each state, and the order.
STATES = {"attached": "ended_at IS NULL", **{why: f"end_reason = '{why}'" for why in ("ended", "died", "timed out")}}
ATTACHED_FIRST = "ended_at IS NULL DESC, id DESC"


def find(db: Database, provider: str, session: str) -> Session | None:
    return SESSIONS.first(db, "session = ? AND provider = ?", session, provider)


def by_id(db: Database, number: int | None) -> Session | None:
    return SESSIONS.first(db, "id = ?", number)


def by_ids(db: Database, numbers: Iterable[int]) -> list[Session]:
    return SESSIONS.where(db, f"id {IN_LIST}", as_list(numbers))


def named(db: Database, name: str) -> Session:
    """By the provider's id, the name that the board shows, or the number."""
    provider, _, tail = name.partition(":")
    found = SESSIONS.first(db, "session = ? ORDER BY seen_at DESC", name)
    if not found and tail:
        # A name leaves characters of the id out, so SQL can only narrow thousands down to a few.
        has_them_in_order = "*".join(["", *(c for c in tail[:20] if c.isalnum()), ""])
        clause = "provider = ? AND session GLOB ? ORDER BY seen_at DESC"
        candidates = SESSIONS.where(db, clause, provider, has_them_in_order)
        found = next((one for one in candidates if one.name == name or one.session == tail), None)
    if not found and name.removeprefix("#").isdecimal():
        found = SESSIONS.first(db, "id = ?", name.removeprefix("#"))
    if not found:
        raise Refusal(f"no session is named '{one_line(name)}'; `majordomus session list` shows them")
    return found


def unclosed(db: Database) -> list[Session]:
    return SESSIONS.where(db, "ended_at IS NULL ORDER BY id")


def tasks_of_unclosed(db: Database) -> dict[int, int | None]:
    """By the id of each unclosed session, that of its task."""
    return dict(db.rows("SELECT id, task_id FROM sessions WHERE ended_at IS NULL"))


def latest(db: Database, limit: int) -> list[Session]:
    return SESSIONS.where(db, "1 ORDER BY id DESC LIMIT ?", limit)


def closed_since(db: Database, when: float, limit: int = -1) -> list[Session]:
    return SESSIONS.where(db, "ended_at > ? ORDER BY ended_at DESC LIMIT ?", when, limit)


def of_task(db: Database, task_id: int) -> list[Session]:
    """Those that have it, attached or not. The latest first."""
    return SESSIONS.where(db, "task_id = ? ORDER BY seen_at DESC", task_id)


def last_briefed_in(db: Database, worktree: str) -> Session | None:
    return SESSIONS.first(db, "briefed AND worktree = ? ORDER BY ended_at IS NULL DESC, id DESC", worktree)


def change(db: Database, old: Session, new: Session) -> Session:
    return SESSIONS.change(db, old, new)


def touch(db: Database, session: Session) -> Session:
    return change(db, session, session._replace(seen_at=time.time()))


def owe_briefing(db: Database, session: Session) -> None:
    change(db, session, session._replace(owed_briefing="again"))


def attach(space: Workspace, provider: str, session: str, process: str | None, owns_process: bool) -> Session:
    """Open the session, or keep the one that has this id."""
    now, (branch, head) = time.time(), space.checkout.position()
    with space.db as db:
        known = find(db, provider, session)
        record = known or Session(provider, session, space.root, branch, head, started_at=now, seen_at=now)
        record = record._replace(process=process, owns_process=owns_process, worktree=space.root)
        record = SESSIONS.put(db, record._replace(seen_at=now, ended_at=None, end_reason=None))
        if not known or known.ended_at:
            events.emit(db, "session.attached", peer=record.name)
    return record


def close(db: Database, session: Session, reason: str) -> Session | None:
    """None if it was closed already or, unless it ended itself, has been heard from since `session` was read."""
    with db:
        current, now = by_id(db, session.id), time.time()
        if not current or current.ended_at or (reason != "ended" and current.seen_at > session.seen_at):
            return None
        seen_at = now if reason == "ended" else current.seen_at
        events.emit(db, "session.detached", peer=session.name, reason=reason)
        return change(db, current, current._replace(ended_at=now, end_reason=reason, seen_at=seen_at))


def delete_closed_before(db: Database, when: float, limit: int) -> list[Session]:
    gone = SESSIONS.where(db, "ended_at < ? LIMIT ?", when, limit)
    SESSIONS.delete(db, f"id {IN_LIST}", as_list(session.id for session in gone))
    return gone
