"""The signs of a damaged database, and the names of the copies that are kept of one."""

import sqlite3
from typing import Any

SET_ASIDE = "state.db.corrupt-"
SALVAGED = f"{SET_ASIDE}salvaged-"  # All that could be read of such a copy is in the database. 0.1.0 saved nothing.
DAMAGE_FACT = "damage"  # Set by a repair, and dropped once a briefing has told of it.


class DamagedText(sqlite3.DatabaseError):
    pass


def checked_rows(cursor: sqlite3.Cursor, most: int | None = None) -> list[tuple[Any, ...]]:
    """SQLite does not notice when the last page of a long text is zeroed. No text that we store has a NUL."""
    try:
        rows = cursor.fetchmany(most) if most else cursor.fetchall()
    except sqlite3.OperationalError as error:
        if error_code(error):
            raise
        raise DamagedText from None  # Not SQLite's error but Python's: a text is not UTF-8.
    texts = [value for row in rows for value in row if type(value) is str]
    if "\0" in "".join(texts) and any(text.endswith("\0") for text in texts):
        raise DamagedText
    return rows


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return isinstance(error, DamagedText) or error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
