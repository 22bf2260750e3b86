"""The `histories` table: which clone made the last change to each part of a record, and who took a task."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from majordomus.continuity.parts import PARTS
from majordomus.continuity.records import Version
from majordomus.continuity.tables import KINDS, Row
from majordomus.notes.handovers import Handover
from majordomus.state.database import Database
from majordomus.state.table import IN_LIST, Table, as_list
from majordomus.tasks.records import TAKEN, Task


class History(NamedTuple):
    uid: str
    sources: list[str] = []  # The other clones that publish the whole record: its author, and copies of that clone.
    versions: dict[str, Version] = {}
    taken: dict[str, float] = {}  # When each clone last took the task.
    relieved: dict[str, float] = {}  # For each clone, its last taking that a later taker knew of.
    noted: dict[str, float] = {}  # The row's stamps that `versions` already reflect.
    latest: float = 0  # The latest time in any version that was seen, by whichever clock.

    @property
    def takers(self) -> set[str]:
        """The clones that have the task. There are several if they took it without knowing of each other."""
        return {clone for clone, at in self.taken.items() if at > self.relieved.get(clone, -1)}

    def with_change(self, part: str, turn: int, at: float, clone: str) -> "History":
        """Record a change, dated after every version seen so far, even if another clone's clock runs ahead."""
        at = max(at, math.nextafter(self.latest, math.inf))
        return self._replace(versions=self.versions | {part: Version(turn, at, clone)}, latest=at)


_HISTORIES = Table("histories", History, ("uid",))


def of(db: Database, row: Row, me: str) -> History:
    """The row's history, updated with local changes. Call it in the transaction that read the row."""
    return _brought_up_to_date(db, _HISTORIES.first(db, "uid = ?", row.uid), row, me)


def of_all(db: Database, rows: list[Row], me: str) -> dict[str, History]:
    """Like `of`, by uid."""
    known = {one.uid: one for one in _HISTORIES.where(db, f"uid {IN_LIST}", as_list(row.uid for row in rows))}
    for row in rows:
        known[row.uid] = _brought_up_to_date(db, known.get(row.uid), row, me)
    return known


def as_fetched(uid: str, clone: str, versions: dict[str, Version]) -> History:
    return History(uid, [clone], versions, latest=max(one.at for one in versions.values()))


def store(db: Database, *histories: History) -> None:
    _HISTORIES.write(db, *histories)


def remove(db: Database, uid: str) -> None:
    _HISTORIES.delete(db, "uid = ?", uid)


def published_by(db: Database, clone: str, but_for: Iterable[str]) -> set[str]:
    clause = f"instr(sources, ?) AND uid NOT {IN_LIST}"  # A clone's name needs no escape in JSON.
    return {history.uid for history in _HISTORIES.where(db, clause, f'"{clone}"', as_list(but_for))}


def _brought_up_to_date(db: Database, stored: History | None, row: Row, me: str) -> History:
    if stored:
        stored = stored._replace(versions={part: Version(*one) for part, one in stored.versions.items()})
    history = _with_local_changes(stored or _first(row, me), row, me)
    if history != stored:
        store(db, history)
    return history


def _first(row: Row, me: str) -> History:
    history = History(row.uid, [row.origin] if row.origin else [])
    for name, part in PARTS[KINDS[type(row)]].items():
        turn = int(part.is_final(row))
        # Release 0.1.0 could answer or settle a fetched record, and left no stamp.
        if row.origin and (turn or (isinstance(row, Handover) and row.settled)):
            history = history.with_change(name, turn, 0, me)
        else:
            history = history._replace(versions=history.versions | {name: Version(turn, 0, row.origin or me)})
    if isinstance(row, Task) and row.begun_at is not None:
        return history._replace(taken={row.machine or me: row.begun_at})
    return history


def _with_local_changes(history: History, row: Row, me: str) -> History:
    new = {name: at for name, at in row.stamps.items() if history.noted.get(name) != at}
    seen = latest = history.latest
    for name, part in PARTS[KINDS[type(row)]].items():
        if stamps := [new[one] for one in part.stamps if one in new]:
            turn = history.versions[name].turn
            if turn % 2 != part.is_final(row):
                turn += 1
            history = history._replace(latest=seen).with_change(name, turn, max(stamps), me)
            latest = max(latest, history.latest)
    if TAKEN in new:
        others = {clone: at for clone, at in history.taken.items() if clone != me}
        at = max(new[TAKEN], math.nextafter(history.taken.get(me, 0), math.inf))
        history = history._replace(taken=others | {me: at}, relieved=history.relieved | others)
    return history._replace(noted=row.stamps, latest=latest)
