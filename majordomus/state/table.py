"""A table whose rows are typed records. Only the module that owns a table makes one of these for it."""

import functools
import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, get_origin

from majordomus.state.database import Database

Record = TypeVar("Record", bound=NamedTuple)
IN_LIST = "IN (SELECT value FROM json_each(?))"  # Takes one value, made by `as_list`.
_ROWS_AT_A_TIME = 250  # The search index is written out after each statement, and one takes 32,766 values.


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Table(Generic[Record]):
    """The record's fields are the columns, by name. A list or dictionary is stored as JSON.

    A `clause` is the SQL that follows WHERE. `key` names the columns that identify a row.
    """

    def __init__(self, name: str, record: type[Record], key: tuple[str, ...] = ("id",)) -> None:
        self.name, self.record, self._key = name, record, key
        self._columns = ", ".join(record._fields)
        kinds = [get_origin(kind) or kind for kind in record.__annotations__.values()]
        self._decoders = [(index, _DECODERS[kind]) for index, kind in enumerate(kinds) if kind in _DECODERS]

    def where(self, db: Database, clause: str, *values: object) -> list[Record]:
        return self._records(db, f"SELECT {self._columns} FROM {self.name} WHERE {clause}", *values)

    def first(self, db: Database, clause: str, *values: object) -> Record | None:
        return next(iter(self.where(db, f"{clause} LIMIT 1", *values)), None)

    def count(self, db: Database, clause: str, *values: object) -> int:
        return int(db.rows(f"SELECT count(*) FROM {self.name} WHERE {clause}", *values)[0][0])

    def put(self, db: Database, record: Record, unique: tuple[str, ...] = ()) -> Record:
        """Insert it, or replace the row that has the same `unique` columns or key. An id of 0 gets the next."""
        sql, values = self._upsert([record], unique)
        return self._records(db, f"{sql} RETURNING {self._columns}", *values)[0]

    def write(self, db: Database, *records: Record) -> None:
        """Like `put`, and quicker, for a caller that does not need the stored rows."""
        for start in range(0, len(records), _ROWS_AT_A_TIME):
            sql, values = self._upsert(records[start : start + _ROWS_AT_A_TIME], ())
            db.run(sql, *values)

    def change(self, db: Database, old: Record, new: Record) -> Record:
        """Write only the columns that differ, so that another's change to the rest stands."""
        changed = {name: value for name, was, value in zip(old._fields, old, new, strict=True) if value != was}
        if changed:
            assignments = ", ".join(f"{name} = ?" for name in changed)
            row = " AND ".join(f"{name} = ?" for name in self._key)
            values = [*map(_encoded, changed.values()), *(getattr(old, name) for name in self._key)]
            db.run(f"UPDATE {self.name} SET {assignments} WHERE {row}", *values)
        return new

    def delete(self, db: Database, clause: str, *values: object) -> int:
        return db.run(f"DELETE FROM {self.name} WHERE {clause}", *values)

    def _upsert(self, records: Sequence[Record], unique: tuple[str, ...]) -> tuple[str, list[object]]:
        values = [_encoded(value) for record in records for value in record]
        return _upsert_sql(self.name, self.record._fields, unique or self._key, len(records)), values

    def _records(self, db: Database, sql: str, *values: object) -> list[Record]:
        records = []
        for row in db.rows(sql, *values):
            fields = list(row)
            for index, decode in self._decoders:
                fields[index] = decode(fields[index])
            records.append(self.record._make(fields))
        return records


@functools.cache
def _upsert_sql(table: str, columns: tuple[str, ...], unique: tuple[str, ...], rows: int) -> str:
    row = ", ".join("nullif(?, 0)" if name == "id" else "?" for name in columns)
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns if name != "id")
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES {', '.join([f'({row})'] * rows)}"
        f" ON CONFLICT ({', '.join(unique)}) DO UPDATE SET {updates}"
    )


def _list(text: str) -> object:
    return [] if text == "[]" else json.loads(text)  # Most are empty, and a plan has thousands.


def _dictionary(text: str) -> object:
    return {} if text == "{}" else json.loads(text)


_DECODERS: dict[object, Callable[[Any], object]] = {bool: bool, list: _list, dict: _dictionary}


def _encoded(value: object) -> object:
    return json.dumps(value) if isinstance(value, (list, dict)) else value
