"""Making a sound database of whatever can be read in a damaged one."""

import contextlib
import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator

from majordomus.state.damage import DAMAGE_FACT
from majordomus.state.pages import Cell, Cut, Pages, Value
from majordomus.state.schema import AUTHORED_TABLES, BEFORE_THE_PLAN, JSON_COLUMNS, MIGRATIONS
from majordomus.state.search_schema import FILLING, is_of_the_index

_LOST = "[the rest was lost when the database was damaged]"
# These can be long and nobody misses them, so they get a share of a hook's time and no more.
_EXPENDABLE, _EXPENDABLE_SECONDS = ("events", "edits"), 1
_COUNTERS = "sqlite_sequence"


class _Column:
    def __init__(self, row: tuple[int, str, str, int, str | None, int]) -> None:
        _, self.name, self.type, self.is_required, self.default, self.place_in_key = row

    def fits(self, value: Value) -> bool:
        if value is None:
            return not self.is_required
        is_text = isinstance(value.start if isinstance(value, Cut) else value, str)
        return not self.type or is_text == (self.type == "TEXT")

    def stand_in(self, value: Cut) -> Value:
        if self.name in JSON_COLUMNS:
            return JSON_COLUMNS[self.name]
        if not self.is_required:
            return None
        return 0 if value.start is None else f"{value.start} {_LOST}".lstrip()


class _Table:
    """A table of the new database, with its columns in the order in which they are stored."""

    def __init__(self, db: sqlite3.Connection, name: str, definition: str, shapes: list[list[str]]) -> None:
        self._db, self.name = db, name
        self._has_rowid = "WITHOUT ROWID" not in definition
        self._columns = [_Column(row) for row in db.execute(f"PRAGMA table_info({name})")]
        key = [column for column in self._columns if column.place_in_key]
        self._rowid_column = key[0] if self._has_rowid and [column.type for column in key] == ["INTEGER"] else None
        if not self._has_rowid:
            self._columns.sort(key=lambda column: column.place_in_key or len(definition))
        names, marks = ", ".join(column.name for column in self._columns), ", ".join("?" * len(self._columns))
        self._insert = f"INSERT OR IGNORE INTO {name} ({names}) VALUES ({marks})"
        self.is_whole = True
        # Adding a column rewrites no row, so those that are older than it end early.
        declared = _column_names(db, name)
        self._widths = {len(shape) for shape in shapes if shape == declared[: len(shape)]}
        self._defaults = db.execute(f"SELECT {', '.join(one.default or 'NULL' for one in self._columns)}").fetchone()

    def fits(self, cell: Cell) -> bool:
        """No two tables or indexes have rows of one shape, so that tells where a stray page belongs."""
        if self._has_rowid != (cell.rowid is not None) or len(cell.values) not in self._widths:
            return False
        if self.name == _COUNTERS and not isinstance(cell.values[0], str):
            return False  # Its columns have no types, and the search index also has rows of two.
        return all(column.fits(value) for column, value in zip(self._columns, cell.values, strict=False))

    def add(self, cell: Cell) -> None:
        values = []
        for column, value in zip(self._columns, [*cell.values, *self._defaults[len(cell.values) :]], strict=True):
            if isinstance(value, Cut):
                self.is_whole = False
                if self.name not in AUTHORED_TABLES:
                    return
                value = column.stand_in(value)
            values.append(cell.rowid if column is self._rowid_column else value)
        if self.name == _COUNTERS:
            self._raise_counter(*values)
        else:
            self._db.execute(self._insert, values)

    def drop_orphans(self) -> None:
        for _, _, parent, column, *_ in self._db.execute(f"PRAGMA foreign_key_list({self.name})").fetchall():
            self._db.execute(f"DELETE FROM {self.name} WHERE {column} NOT IN (SELECT rowid FROM {parent})")

    def _raise_counter(self, table: Value, last_id: Value) -> None:
        """The id of a row that was lost or deleted must not come to mean another."""
        if not self._db.execute(f"UPDATE {_COUNTERS} SET seq = max(seq, ?) WHERE name = ?", (last_id, table)).rowcount:
            self._db.execute(self._insert, (table, last_id))


def salvage(pages: Pages) -> sqlite3.Connection:
    """A database in memory. Its damage fact lists the authored tables that may have lost something."""
    in_use = pages.in_use()
    db, tables = _empty_database(version_of(pages))
    triggers = _drop_triggers(db)
    tables.sort(key=lambda table: (table.name == _COUNTERS, table.name in _EXPENDABLE))
    trees: dict[str, list[int]] = {}
    broken = set()
    for name, root in _roots(pages, in_use):
        before = pages.unreadable
        trees[name] = pages.tree(root)
        if pages.unreadable > before:
            broken.add(name)
    reached = {number for tree in trees.values() for number in tree}
    strays = [number for number in in_use if number not in reached]
    for table in tables:
        table.is_whole = table.name in trees and table.name not in broken
        _fill(table, pages, trees.get(table.name, []))
        if not table.is_whole:
            _fill(table, pages, [number for number in strays if _starts_with_a_row_of(table, pages, number)])
    for table in tables:
        table.drop_orphans()
    if triggers:  # The search index is made anew, from what was saved.
        db.executescript(f"BEGIN; {'; '.join(triggers)}; {FILLING}")
    doubtful = [table.name for table in tables if table.name in AUTHORED_TABLES and not table.is_whole]
    db.execute(
        "INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", (DAMAGE_FACT, json.dumps({"doubtful": doubtful}))
    )
    db.commit()
    return db


def version_of(pages: Pages) -> int:
    """The schema's version. With no header, it is guessed from whether any task row has the old columns."""
    if 0 < pages.user_version <= len(MIGRATIONS):
        return pages.user_version
    db, tables = _empty_database(BEFORE_THE_PLAN)
    with contextlib.closing(db):
        tasks = next(table for table in tables if table.name == "tasks")
        is_old = any(_starts_with_a_row_of(tasks, pages, number) for number in pages.in_use())
    return BEFORE_THE_PLAN if is_old else len(MIGRATIONS)


def _empty_database(version: int) -> tuple[sqlite3.Connection, list[_Table]]:
    db, shapes = sqlite3.connect(":memory:"), defaultdict(list)
    for migration in MIGRATIONS[:version]:
        db.executescript(migration)
        definitions = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
        for name, _ in definitions:
            shapes[name].append(_column_names(db, name))
    db.execute(f"PRAGMA user_version = {version}")
    return db, [
        _Table(db, name, definition, shapes[name]) for name, definition in definitions if not is_of_the_index(name)
    ]


def _drop_triggers(db: sqlite3.Connection) -> list[str]:
    """Returns their definitions."""
    found = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
    for name, _ in found:
        db.execute(f"DROP TRIGGER {name}")
    return [definition for _, definition in found]


def _column_names(db: sqlite3.Connection, table: str) -> list[str]:
    return [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]


def _roots(pages: Pages, in_use: list[int]) -> Iterator[tuple[str, int]]:
    """The schema is a table like any other, so its rows too are found without its root."""
    for number in in_use:
        for cell in pages.cells(number):
            match cell.values:
                case ["table" | "index", str(name), str(), int(root), _] if cell.rowid is not None:
                    yield name, root
                case _:
                    break


def _starts_with_a_row_of(table: _Table, pages: Pages, number: int) -> bool:
    first = next(pages.cells(number), None)
    return first is not None and table.fits(first)


def _fill(table: _Table, pages: Pages, numbers: list[int]) -> None:
    deadline, before = time.monotonic() + _EXPENDABLE_SECONDS, pages.unreadable
    for number in numbers:
        if table.name in _EXPENDABLE and time.monotonic() > deadline:
            break
        for cell in pages.cells(number):
            if table.fits(cell):
                table.add(cell)
            else:
                table.is_whole = False
    if pages.unreadable > before:
        table.is_whole = False
