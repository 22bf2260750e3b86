"""The `tasks` table, and the `claims` table that holds each task's scope."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.git.branches import Mark
from majordomus.git.checkout import DETACHED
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
    outcome: str | None = None  # How it was finished, or "released". Taking the task again clears it.
    awaited: list[str] = []  # The questions and tasks that blocked it.
    verified: bool = False
    work: dict[str, Any] = {}  # A `landing.Work`, once it is completed.
    landed_at: float | None = None
    machine: str = ""  # The other clone that took it last.
    held_by: str = ""  # The session that had it there, when that clone last published.
    rivals: list[str] = []  # Other clones that took it without knowing of the last taker.
    reserved_for: str = ""  # The worktree that was made for it.
    setback: str = ""  # Why `land` has opened it again.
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


MOST_INTENT = 2000
_UNCLOSED = "(outcome IS NULL OR outcome IN ('partial', 'blocked', 'released'))"
_NOT_BEGUN = "outcome IS NULL AND begun_at IS NULL"
_UNFINISHED = "outcome IS NULL AND begun_at > 0"
_PAGE = 100
TAKEN = "taken"  # The name of a stamp, needed because taking a task again may change no other column.
TASKS = SharedTable("tasks", Task)
_CLAIMS = Table("claims", Claim, ("task_id", "pattern"))


def own_task(db: Database, session: Session | None) -> Task | None:
    return TASKS.first(db, "id = ? AND outcome IS NULL", session.task_id) if session and session.task_id else None


def by_id(db: Database, number: int) -> Task:
    if not (task := TASKS.by_id(db, number)):
        raise Refusal(f"there is no task {number}; `majordomus task list --all` shows them")
    return task


def unclosed_by_id(db: Database, number: int) -> Task:
    if (task := by_id(db, number)).is_closed:
        how = "completed" if task.outcome == "completed" else "dropped"
        raise Refusal(f"there is no open task {number}: it was {how}; `majordomus task list` shows the open ones")
    return task


def with_uid(db: Database, uid: str) -> Task | None:
    return TASKS.first(db, "uid = ? ORDER BY id", uid)


def unclosed(db: Database) -> list[Task]:
    return TASKS.where(db, f"{_UNCLOSED} ORDER BY id")


def unclosed_ids(db: Database) -> list[int]:
    return [number for (number,) in db.rows(f"SELECT id FROM tasks WHERE {_UNCLOSED}")]


def count_unclosed(db: Database) -> int:
    return TASKS.count(db, _UNCLOSED)


def unclosed_named(db: Database, intent: str) -> list[Task]:
    return TASKS.where(db, f"{_UNCLOSED} AND intent = ? ORDER BY attended_at DESC", intent)


def not_begun(db: Database, limit: int | None = None) -> Iterator[Task]:
    """In the order in which they were added, read a page at a time."""
    last = 0
    while page := TASKS.where(db, f"{_NOT_BEGUN} AND id > ? ORDER BY id LIMIT ?", last, limit or _PAGE):
        yield from page
        if limit:
            return
        last = page[-1].id


def count_not_begun(db: Database) -> int:
    return TASKS.count(db, _NOT_BEGUN)


def begun_on(db: Database, names: Iterable[str], limit: int) -> list[Task]:
    """The unclosed ones of branches with these names, or of none. The last attended first."""
    clause = f"{_UNCLOSED} AND begun_at > 0 AND branch {IN_LIST} ORDER BY attended_at DESC LIMIT ?"
    return TASKS.where(db, clause, as_list([*names, DETACHED]), limit)


def unfinished(db: Database, fetched_since: float, limit: int) -> list[Task]:
    """Begun, and with no outcome; the latest first. Another machine's only if they were attended since then."""
    clause = f"{_UNFINISHED} AND (machine = '' OR attended_at > ?) ORDER BY attended_at DESC LIMIT ?"
    return TASKS.where(db, clause, fetched_since, limit)


def held(db: Database, attended_now: Iterable[int]) -> list[Task]:
    """The unfinished tasks that a session holds, here or on another machine."""
    return TASKS.where(db, f"{_UNFINISHED} AND (id {IN_LIST} OR held_by != '')", as_list(attended_now))


def done(db: Database, limit: int) -> list[Task]:
    """Completed, and not known to have landed. The latest first."""
    return TASKS.where(db, "outcome = 'completed' AND landed_at IS NULL ORDER BY finished_at DESC LIMIT ?", limit)


def closed(db: Database, outcome: str, without: Iterable[int], offset: int, limit: int) -> list[Task]:
    """The last closed first."""
    clause = f"outcome = ? AND id NOT {IN_LIST} ORDER BY finished_at DESC, id DESC LIMIT ? OFFSET ?"
    return TASKS.where(db, clause, outcome, as_list(without), limit, offset)


def count_closed(db: Database, outcome: str, without: Iterable[int]) -> int:
    return TASKS.count(db, f"outcome = ? AND id NOT {IN_LIST}", outcome, as_list(without))


def lately_unverified(db: Database) -> list[Task]:
    clause = "outcome = 'completed' AND NOT verified AND finished_at > ? ORDER BY finished_at DESC LIMIT 10"
    return TASKS.where(db, clause, time.time() - 86400)


def goal_uids(db: Database) -> set[str]:
    return {uid for (uid,) in db.rows("SELECT DISTINCT parent FROM tasks WHERE parent IS NOT NULL")}


def children_of(db: Database, goal: Task) -> list[Task]:
    return TASKS.where(db, "parent = ? ORDER BY id", goal.uid)


def following(db: Database, task: Task) -> list[Task]:
    """The unclosed ones that come after it."""
    return TASKS.where(db, f"instr(after, ?) AND {_UNCLOSED}", f'"{task.uid}"')


def all_following(db: Database, task: Task) -> list[Task]:
    return TASKS.where(db, "instr(after, ?) ORDER BY id", f'"{task.uid}"')


def beside(db: Database, task: Task, since: float) -> list[Task]:
    """The others of its worktree that were being worked on at any time since then."""
    clause = "worktree = ? AND id != ? AND (finished_at IS NULL OR finished_at > ?)"
    return TASKS.where(db, clause, task.worktree, task.id, since)


def reserved_for(db: Database, worktree: str) -> list[Task]:
    return TASKS.where(db, f"reserved_for = ? AND {_UNCLOSED} ORDER BY id", worktree)


def with_a_worktree(db: Database) -> list[Task]:
    """The unclosed ones that were begun in a checkout of this clone, or are reserved for one."""
    return TASKS.where(db, f"(worktree != '' OR reserved_for != '') AND {_UNCLOSED} ORDER BY id")


def note_attendance(db: Database, number: int | None, when: float) -> None:
    if (task := TASKS.by_id(db, number)) and when > task.attended_at:
        TASKS.change(db, task, task._replace(attended_at=when))


def scope_of(db: Database, task: Task | None) -> list[str]:
    return [claim.pattern for claim in _CLAIMS.where(db, "task_id = ?", task.id)] if task else []


def open_claims(db: Database, path: str | None, attended_since: float, attended_now: Iterable[int]) -> list[Claim]:
    """Those of the open tasks that may still hold them and, with `path`, could cover it."""
    tasks = f"SELECT id FROM tasks WHERE {_UNFINISHED} AND (attended_at > ? OR id {IN_LIST})"
    clause = f"task_id IN ({tasks}) AND instr(coalesce(?, needle), needle)"
    return _CLAIMS.where(db, clause, attended_since, as_list(attended_now), path)


def set_scope(db: Database, task: Task, scope: list[str], when: float) -> None:
    """A pattern that stays keeps its age, which decides who came first."""
    before = set(scope_of(db, task))
    _CLAIMS.delete(db, f"task_id = ? AND pattern {IN_LIST}", task.id, as_list(before - set(scope)))
    for pattern in set(scope) - before:
        _CLAIMS.write(db, Claim(task_id=task.id, pattern=pattern, needle=needle(pattern), claimed_at=when))
    if before != set(scope):
        TASKS.stamp(db, task.id, "scope")


def renew_claims(db: Database, task: Task, when: float) -> None:
    for claim in _CLAIMS.where(db, "task_id = ?", task.id):
        _CLAIMS.change(db, claim, claim._replace(claimed_at=when))
