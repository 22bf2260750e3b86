"""The `handovers` table: what a session leaves for the next one."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from majordomus.git.branches import Mark
from majordomus.git.changes import Status
from majordomus.git.checkout import DETACHED
from majordomus.notes.authored import required, signature
from majordomus.sessions import baselines
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.shared_table import SharedTable
from majordomus.text import legible
from majordomus.workspace import Workspace

SECTIONS = {"objective": "Objective", "current_state": "Current State", "next_action": "Next Action"}
MOST_FILES = 500


class Handover(NamedTuple):
    uid: str
    author: str
    branch: str
    created_at: float
    head: str
    objective: str
    current_state: str
    next_action: str
    changed_files: list[str]
    derived: bool = False  # Written by us, for a session that left none.
    worktree: str = ""
    session_id: int | None = None
    task_id: int | None = None
    pushed: int | None = None  # For a fetched one, whether its head was on a remote.
    settled: str | None = None  # For one with no task: an outcome, or "superseded".
    birth: str = ""
    origin: str = ""
    stamps: dict[str, float] = {}
    id: int = 0

    @property
    def mark(self) -> Mark:
        return Mark(self.branch, self.birth, self.head, self.created_at, self.worktree)


HANDOVERS = SharedTable("handovers", Handover)


def hand_over(
    space: Workspace, session: Session | None, task_id: int | None, sections: Mapping[str, str], uid: str | None = None
) -> Handover:
    objective, state, next_action = (required(sections.get(key, ""), title) for key, title in SECTIONS.items())
    dirty = [legible(path) for path in Status(space.root).paths()]
    snapshot = baselines.snapshot_of(space.root, dirty)
    handover = Handover(
        **signature(space, session, uid),
        objective=objective,
        current_state=state,
        next_action=next_action,
        changed_files=dirty,
        session_id=session.id if session else None,
        task_id=task_id,
    )
    with space.db as db:
        if session:  # What it has changed so far is accounted for.
            baselines.take(db, session.id, space.checkout, snapshot)
        return add(db, handover)


def add(db: Database, handover: Handover) -> Handover:
    stored = HANDOVERS.store(db, handover._replace(changed_files=handover.changed_files[:MOST_FILES]))
    events.emit(db, "handover.added", id=stored.id, peer=stored.author, derived=stored.derived)
    return stored


def offered(space: Workspace) -> list[Handover]:
    """The authored handover for this checkout, and after it a derived one if that is newer."""
    authored, derived = _newest(space, derived=False), _newest(space, derived=True)
    if authored and derived and derived.created_at <= authored.created_at:
        derived = None
    return [handover for handover in (authored, derived) if handover]


def latest(db: Database, limit: int) -> list[Handover]:
    return HANDOVERS.where(db, "1 ORDER BY id DESC LIMIT ?", limit)


def of_session(db: Database, session_id: int) -> list[Handover]:
    return HANDOVERS.where(db, "session_id = ?", session_id)


def of_task(db: Database, task_id: int) -> list[Handover]:
    return HANDOVERS.where(db, "task_id = ? ORDER BY id DESC", task_id)


def of_branch(db: Database, branch: str) -> list[Handover]:
    return HANDOVERS.where(db, "branch = ? ORDER BY id DESC", branch)


def all_derived(db: Database) -> list[Handover]:
    return HANDOVERS.where(db, "derived")


def settle(db: Database, handovers: Collection[Handover], outcome: str) -> None:
    for handover in handovers:
        HANDOVERS.change(db, handover, handover._replace(settled=outcome))


def prune_derived(db: Database, branch: str, before: float) -> None:
    """Those that a newer derived one has replaced."""
    if newest := HANDOVERS.first(db, "branch = ? AND derived = 1 ORDER BY created_at DESC", branch):
        HANDOVERS.delete(db, "branch = ? AND derived = 1 AND created_at < ?", branch, min(before, newest.created_at))


def _newest(space: Workspace, *, derived: bool) -> Handover | None:
    def last(condition: str, *values: object) -> Handover | None:
        clause = f"branch = ? AND derived = ? AND {condition} ORDER BY created_at DESC"
        return HANDOVERS.first(space.db, clause, space.checkout.branch, derived, *values)

    here = last("worktree = ?", space.root)
    if space.checkout.branch == DETACHED:
        return here  # Two detached checkouts share no branch.
    if not here:
        return last("1")
    # Work that went to another machine and came back is later than what this one left.
    return last("origin != '' AND created_at > ?", here.created_at) or here
