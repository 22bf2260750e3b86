"""The `tasks` table, and the `claims` table that holds each task's scope."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from majordomus.git.branches import Mark
from majordomus.globs import needle
from majordomus.sessions.records import Session
from majordomus.state.database import Database
from majordomus.state.shared_table import SharedTable
from majordomus.state.table import IN_LIST, Table, as_list


class Task(NamedTuple):
    """`branch`, `birth`, `head`, `worktree` and `dirty` say where its work began, once it has."""

    uid: str
    author: str
    branch: str
    created_at: float
    head: str
    intent: str
    attended_at: float
    birth: str = ""
    worktree: str = ""
    dirty: str = "null"  # A snapshot of what was changed before it.
    planned: bool = False  # Written down for later, and not announced.
    details: str = ""
    after: list[str] = []  # This, `parent` and `awaited` hold uids, which are the same in every clone.
    parent: str | None = None
    proves: list[str] = []
    begun_at: float | None = None
    finished_at: float | None = None
    outcome: str | None = None  # Or "released". Taking the task again clears it.
    awaited: list[str] = []  # The questions and tasks that blocked it.
    verified: bool = False
    work: dict[str, Any] = {}  # A `landing.Work`, once it is completed.
    landed_at: float | None = None
    machine: str = ""  # The other clone that took it last.
    held_by: str = ""  # The session that had it there, when that clone last published.
    rivals: list[str] = []  # Other clones that took it without knowing of the last taker.
    origin: str = ""
    stamps: dict[str, float] = {}
    id: int = 0

    @property
    def mark(self) -> Mark:
        return Mark(self.branch, self.birth, self.head, self.begun_at or self.created_at, self.worktree)

    @property
    def is_closed(self) -> bool:
        return self.outcome in ("completed", "abandoned")


class Claim(NamedTuple):
    task_id: int
    pattern: str
    needle: str  # Text that every covered path contains, so that SQL can pass over the rest.
    claimed_at: float


TASKS = SharedTable("tasks", Task)
_CLAIMS = Table("claims", Claim, ("task_id", "pattern"))


def own_task(db: Database, session: Session | None) -> Task | None:
    return TASKS.first(db, "id = ? AND outcome IS NULL", session.task_id) if session and session.task_id else None


def open_tasks(db: Database, branch: str | None, fetched_since: float) -> list[Task]:
    """The latest first. Another machine's only if they were attended since then."""
    clause = "outcome IS NULL AND branch = coalesce(?, branch) AND (origin = '' OR attended_at > ?)"
    return TASKS.where(db, f"{clause} ORDER BY attended_at DESC", branch, fetched_since)


def beside(db: Database, task: Task) -> list[Task]:
    """The others of its worktree that were open at any time since it began."""
    clause = "worktree = ? AND id != ? AND (finished_at IS NULL OR finished_at > ?)"
    return TASKS.where(db, clause, task.worktree, task.id, task.created_at)


def note_attendance(db: Database, number: int | None, when: float) -> None:
    if (task := TASKS.by_id(db, number)) and when > task.attended_at:
        TASKS.change(db, task, task._replace(attended_at=when))


def scope_of(db: Database, task: Task | None) -> list[str]:
    return [claim.pattern for claim in _CLAIMS.where(db, "task_id = ?", task.id)] if task else []


def open_claims(db: Database, path: str | None, attended_since: float, attended_now: Iterable[int]) -> list[Claim]:
    """Those of the open tasks that may still hold them and, with `path`, could cover it."""
    tasks = f"SELECT id FROM tasks WHERE outcome IS NULL AND (attended_at > ? OR id {IN_LIST})"
    clause = f"task_id IN ({tasks}) AND instr(coalesce(?, needle), needle)"
    return _CLAIMS.where(db, clause, attended_since, as_list(attended_now), path)


def set_scope(db: Database, task: Task, scope: list[str], when: float) -> None:
    """A pattern that stays keeps its age, which decides who came first."""
    before = set(scope_of(db, task))
    _CLAIMS.delete(db, f"task_id = ? AND pattern {IN_LIST}", task.id, as_list(before - set(scope)))
    for pattern in set(scope) - before:
        _CLAIMS.put(db, Claim(task_id=task.id, pattern=pattern, needle=needle(pattern), claimed_at=when))
    if before != set(scope):
        TASKS.stamp(db, task.id, "scope")


def renew_claims(db: Database, task: Task, when: float) -> None:
    for claim in _CLAIMS.where(db, "task_id = ?", task.id):
        _CLAIMS.change(db, claim, claim._replace(claimed_at=when))
