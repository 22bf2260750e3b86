"""The signs of a damaged database, and the names of the copies that are kept of one."""

import sqlite3

SET_ASIDE = "state.db.corrupt-"
SALVAGED = f"{SET_ASIDE}salvaged-"  # All that could be read of such a copy is in the database. 0.1.0 saved nothing.
DAMAGE_FACT = "damage"  # Set by a repair, and dropped once a briefing has told of it.


class DamagedText(sqlite3.DatabaseError):
    pass


def strict_text(stored: bytes) -> str:
    """SQLite does not notice when the last page of a long text is zeroed. No text that we store has a NUL."""
    if stored.endswith(b"\0"):
        raise DamagedText
    try:
        return stored.decode()
    except UnicodeDecodeError:
        raise DamagedText from None


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return isinstance(error, DamagedText) or error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
