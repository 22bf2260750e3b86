"""Connections that the server keeps between hooks. A new one must parse the schema and every statement again."""

import os
import sqlite3
from contextlib import suppress

_MOST = 4
_spares: dict[str, list[tuple[object, sqlite3.Connection]]] = {}


def keep_spares(path: str) -> None:
    """Start keeping spare connections to this database. Only a long-lived process gains by it."""
    _spares.setdefault(path, [])


def file_identity(path: str) -> object:
    """It changes when the file is replaced, or its owner or permissions are."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_uid, status.st_mode


def take_spare(path: str, identity: object) -> sqlite3.Connection | None:
    with suppress(KeyError, IndexError):  # No check beforehand: another thread may take the last one.
        while True:
            opened_as, connection = _spares[path].pop()
            if opened_as == identity:
                return connection
            connection.close()
    return None


def leave_spare(path: str, identity: object, connection: sqlite3.Connection) -> bool:
    """Keep the connection for reuse. False if it was not kept, and the caller must close it."""
    if path not in _spares or len(_spares[path]) >= _MOST or connection.in_transaction:
        return False
    try:
        connection.execute("PRAGMA shrink_memory")  # Pages kept in memory would hide damage to the file.
    except sqlite3.DatabaseError:
        return False
    _spares[path].append((identity, connection))
    return True
