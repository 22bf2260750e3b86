"""Putting a salvaged database in the damaged one's place.

The file is rewritten in one SQLite transaction, so a kill leaves the old content or the new. It is never renamed:
a process that still had the old file open would take the new one's journal for its own.
"""

import os
import sqlite3
import struct
import zlib
from contextlib import closing

from majordomus.files import write_atomically
from majordomus.state.damage import SALVAGED, checked_rows, is_damage
from majordomus.state.folder import FolderLock
from majordomus.state.pages import HEADER_SIZE, MAGIC, Pages
from majordomus.state.salvage import salvage, version_of
from majordomus.state.search_schema import is_of_the_index


def repair(path: str, patience: float) -> None:
    """It looks again under the locks, since another process may have done it already."""
    with FolderLock(os.path.dirname(path)):
        descriptor = None
        try:
            db = _locked(path, patience)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            descriptor = _open_for_good(path)
            _mend_header(descriptor, Pages(_keep_a_copy(path, descriptor)))
            db = _locked(path, patience)
        with closing(db):
            if descriptor is None and _is_sound(db):
                return
            content = _keep_a_copy(path, _open_for_good(path) if descriptor is None else descriptor)
            with closing(salvage(Pages(content))) as salvaged:
                salvaged.backup(db)


def _locked(path: str, patience: float) -> sqlite3.Connection:
    """A connection that keeps all others out until it is closed."""
    db = sqlite3.connect(path, patience, isolation_level=None)
    try:
        db.execute("BEGIN EXCLUSIVE")
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("ROLLBACK")
    except BaseException:
        db.close()
        raise
    return db


def _is_sound(db: sqlite3.Connection) -> bool:
    try:
        # Where there are views, SQLite 3.40's whole check may skip the free pages. That of the schema does not.
        for scope in ("1", "sqlite_master"):
            if checked_rows(db.execute(f"PRAGMA integrity_check({scope})")) != [("ok",)]:
                return False
        for (table,) in checked_rows(db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")):
            if table == "search":
                _check_the_index(db)
            elif not is_of_the_index(table):
                rows = db.execute(f"SELECT * FROM {table}")
                while checked_rows(rows, most=1000):
                    pass
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return False
    return True


def _check_the_index(db: sqlite3.Connection) -> None:
    """Where the check fails, FTS5 keeps a reader open until a rollback, and no backup can be written."""
    db.execute("BEGIN")
    try:
        db.execute("INSERT INTO search (search) VALUES ('integrity-check')")
    finally:
        db.rollback()


def _open_for_good(path: str) -> int:
    """A descriptor that is never closed: closing it would drop every lock that this process has on the file."""
    return os.open(path, os.O_RDWR)


def _keep_a_copy(path: str, descriptor: int) -> bytes:
    """Save the damaged file, named by a checksum of its body so that a repeated repair keeps only one copy."""
    with open(descriptor, "rb", closefd=False) as file:
        file.seek(0)
        content = file.read()
    copy = f"{os.path.dirname(path)}/{SALVAGED}{zlib.crc32(content[HEADER_SIZE:])}"
    if not os.path.exists(copy):
        write_atomically(copy, content)
    return content


def _mend_header(descriptor: int, pages: Pages) -> None:
    """SQLite will not even lock a file whose header is wrong."""
    header = bytearray(HEADER_SIZE)
    header[:24] = MAGIC + struct.pack(">H6B", pages.size, 1, 1, 0, 64, 32, 32)
    header[24:28], header[40:44] = os.urandom(4), b"\0" + os.urandom(3)  # Open connections drop what they cached.
    struct.pack_into(">II", header, 32, *pages.free_list)
    struct.pack_into(">I", header, 44, 4)  # The schema's format.
    struct.pack_into(">II", header, 56, 1, pages.user_version or version_of(pages))  # UTF-8, and our version.
    os.pwrite(descriptor, header, 0)
