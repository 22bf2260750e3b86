"""The stream of changes that the server hands on."""

import time
from typing import Any, NamedTuple

from majordomus.state.database import Database
from majordomus.state.table import Table

KEPT = 5000
_AT_A_TIME = 500


class Happening(NamedTuple):
    kind: str
    data: dict[str, Any]
    happened_at: float
    id: int = 0


_EVENTS = Table("events", Happening)


def emit(db: Database, kind: str, **data: object) -> None:
    """Call it in the transaction that makes the change."""
    _EVENTS.write(db, Happening(kind=kind, data=data, happened_at=time.time()))


def newest_id(db: Database) -> int:
    newest = _EVENTS.first(db, "1 ORDER BY id DESC")
    return newest.id if newest else 0


def after(db: Database, number: int) -> list[Happening]:
    return _EVENTS.where(db, "id > ? ORDER BY id LIMIT ?", number, _AT_A_TIME)


def take_out(db: Database, prefix: str, key: str, number: int) -> list[Happening]:
    """Delete those whose kind starts with `prefix` and whose data has this number under `key`."""
    about = ("instr(kind, ?) = 1 AND json_extract(data, ?) = ?", prefix, f"$.{key}", number)
    found = _EVENTS.where(db, *about)
    _EVENTS.delete(db, *about)
    return found


def prune(db: Database) -> None:
    _EVENTS.delete(db, "id <= ?", newest_id(db) - KEPT)
