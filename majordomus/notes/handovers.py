"""The `handovers` table: what a session leaves for the next one."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.git.branches import Mark
from majordomus.git.changes import Status
from majordomus.git.checkout import DETACHED
from majordomus.notes.authored import required, signature
from majordomus.sessions import baselines
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.shared_table import SharedTable
from majordomus.state.table import IN_LIST, as_list
from majordomus.text import legible
from majordomus.workspace import Workspace

SECTIONS = {"objective": "Objective", "current_state": "Current State", "next_action": "Next Action"}
MOST_FILES = 500
SETTLING = ("completed", "abandoned", "superseded")
_MOST_LOOSE, _MOST_DERIVED = 100, 10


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
    private: bool = False  # It quotes a transcript, so it never leaves this clone.
    birth: str = ""
    origin: str = ""
    stamps: dict[str, float] = {}
    id: int = 0

    @property
    def is_plain_derived(self) -> bool:
        """Derived, and not by a takeover: it lists what changed, but not what the person asked for."""
        return self.derived and not self.private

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
    replaced = [one for one in loose(space) if _is_replaced(one, handover)]
    with space.db as db:
        for one in replaced:
            HANDOVERS.change(db, one, one._replace(settled="superseded"))
        if session:  # What it has changed so far is accounted for.
            baselines.take(db, session.id, space.checkout, snapshot)
        return add(db, handover)


def add(db: Database, handover: Handover) -> Handover:
    stored = HANDOVERS.store(db, handover._replace(changed_files=handover.changed_files[:MOST_FILES]))
    events.emit(db, "handover.added", id=stored.id, peer=stored.author, derived=stored.derived)
    return stored


def loose(space: Workspace) -> list[Handover]:
    """This branch's handovers that have no task and are not settled: this checkout's first, then the latest."""
    found = _on_this_branch(space, "task_id IS NULL AND settled IS NULL AND derived = 0", _MOST_LOOSE)
    found += _on_this_branch(
        space, "task_id IS NULL AND settled IS NULL AND derived = 1 AND NOT private", _MOST_DERIVED
    )
    found += _on_this_branch(space, "task_id IS NULL AND settled IS NULL AND derived = 1 AND private", _MOST_DERIVED)
    return sorted(found, key=lambda one: one.worktree not in (space.root, ""))


def newest_here(space: Workspace) -> Handover | None:
    found = [one for derived in (0, 1) for one in _on_this_branch(space, f"derived = {derived}", 1)]
    return max(found, key=lambda one: one.created_at, default=None)


def asking_for(space: Workspace, intent: str) -> list[Handover]:
    """The handovers with no task whose objective or next action is this intent."""
    return [one for one in loose(space) if _gist(intent) in (_gist(one.objective), _gist(one.next_action))]


def owed_by_id(db: Database, number: int) -> Handover:
    if not (handover := HANDOVERS.by_id(db, number)) or handover.settled in SETTLING:
        raise Refusal(f"no handover {number} is owed; `majordomus handover --show` lists those that are")
    return handover


def give_to(db: Database, handover: Handover, task_id: int) -> None:
    """Attach the handover to a task, whose outcome then settles it."""
    HANDOVERS.change(db, handover, handover._replace(task_id=task_id, settled=None))


def last_of_tasks(db: Database, task_ids: Iterable[int]) -> list[Handover]:
    """Each task's last authored handover, last plain derived one and last of a takeover. The newest first."""
    # SQLite takes a bare column from the row that has the maximum.
    last = f"SELECT id, max(created_at) FROM handovers WHERE task_id {IN_LIST} GROUP BY task_id, derived, private"
    return HANDOVERS.where(db, f"id IN (SELECT id FROM ({last})) ORDER BY created_at DESC", as_list(task_ids))


def of_takeovers(db: Database, task_ids: Iterable[int]) -> list[Handover]:
    """The newest first."""
    return HANDOVERS.where(db, f"task_id {IN_LIST} AND private ORDER BY created_at DESC", as_list(task_ids))


def latest(db: Database, limit: int) -> list[Handover]:
    return HANDOVERS.where(db, "1 ORDER BY id DESC LIMIT ?", limit)


def states(open_tasks: Iterable[int]) -> dict[str, str]:
    """For browsing: the condition of each state."""
    numbers = ", ".join(f"{number:d}" for number in open_tasks)
    is_open = f"iif(task_id IS NULL, settled IS NULL OR settled NOT IN {SETTLING}, task_id IN ({numbers}))"
    return {"open": is_open, "settled": f"NOT {is_open}", "derived": "derived"}


def of_session(db: Database, session_id: int) -> list[Handover]:
    return HANDOVERS.where(db, "session_id = ?", session_id)


def has_derived_since(db: Database, session_id: int, when: float) -> bool:
    """For a stalled session, a derived handover that is newer than the stall means that it was taken over."""
    return any(one.derived and one.created_at > when for one in of_session(db, session_id))


def of_task(db: Database, task_id: int) -> list[Handover]:
    return HANDOVERS.where(db, "task_id = ? ORDER BY id DESC", task_id)


def all_derived(db: Database) -> list[Handover]:
    return HANDOVERS.where(db, "derived")


def prune_derived(db: Database, branch: str, before: float) -> None:
    """Delete old derived handovers that have no task, except the branch's newest."""
    if newest := HANDOVERS.first(db, "branch = ? AND derived = 1 ORDER BY created_at DESC", branch):
        clause = "branch = ? AND derived = 1 AND task_id IS NULL AND created_at < ?"
        HANDOVERS.delete(db, clause, branch, min(before, newest.created_at))


def _on_this_branch(space: Workspace, condition: str, limit: int) -> list[Handover]:
    clause = f"branch = ? AND {condition} ORDER BY created_at DESC LIMIT ?"
    names = {*space.branches.here.names, DETACHED}
    named = [one for name in names for one in HANDOVERS.where(space.db, clause, name, limit)]
    return sorted((one for one in named if space.branches.is_here(one.mark)), key=lambda one: -one.created_at)


def _is_replaced(old: Handover, new: Handover) -> bool:
    """Whether `new` supersedes `old`: same session or same objective. A takeover's handover is never superseded."""
    is_same_work = _gist(old.objective) == _gist(new.objective) and old.worktree in (new.worktree, "")
    is_own = old.session_id is not None and old.session_id == new.session_id
    return old.uid != new.uid and not old.private and (is_same_work or (is_own and (old.derived or not new.task_id)))


def _gist(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
