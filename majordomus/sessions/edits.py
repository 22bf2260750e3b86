"""The `edits` table: the files that each session's hooks saw it change."""

from collections.abc import Iterable
from typing import NamedTuple

from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.table import IN_LIST, Table, as_list

_MOST_PATHS_IN_AN_EVENT = 50


class EditedFile(NamedTuple):
    session_id: int
    worktree: str
    path: str
    signature_before: str
    edited_at: float
    head: str = ""  # Of its checkout, so that a later commit of the file shows.
    subagent: str = ""


_EDITS = Table("edits", EditedFile, ("session_id", "path", "worktree"))


def record(db: Database, edit: EditedFile) -> None:
    _EDITS.write(db, edit)


def emit_event(db: Database, peer: str, paths: list[str], *, has_overlap: bool) -> None:
    kind = "overlap.found" if has_overlap else "session.edited"
    events.emit(db, kind, peer=peer, paths=paths[:_MOST_PATHS_IN_AN_EVENT])


def of_sessions(db: Database, numbers: Iterable[int], path: str | None = None) -> list[EditedFile]:
    if path is None:
        return _EDITS.where(db, f"session_id {IN_LIST}", as_list(numbers))
    return _EDITS.where(db, f"session_id {IN_LIST} AND path = ?", as_list(numbers), path)


def of_files(db: Database, worktree: str, paths: Iterable[str]) -> list[EditedFile]:
    return _EDITS.where(db, f"worktree = ? AND path {IN_LIST}", worktree, as_list(paths))


def drop(db: Database, session_id: int, worktree: str) -> None:
    _EDITS.delete(db, "session_id = ? AND worktree = ?", session_id, worktree)
