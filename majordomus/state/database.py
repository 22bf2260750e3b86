"""The repository's SQLite database.

It uses the rollback journal: a WAL database cannot be read from a sandbox that makes its folder read-only.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

from majordomus.errors import Refusal
from majordomus.state.damage import checked_rows, error_code, is_damage
from majordomus.state.errors import ReadOnlyState
from majordomus.state.folder import private_folder
from majordomus.state.spare import file_identity, leave_spare, take_spare

Result = TypeVar("Result")

FILE_NAME = "state.db"
VERSION = 9  # The number of migrations in `schema.py`, which is loaded only to apply them.
_SHORT_WAIT = 0.03


class CorruptState(Refusal):
    """Damage undid a transaction. It has been repaired, so the same work may be tried again."""


class Database:
    """`with database:` is a write transaction; an inner one joins the outer.

    With `read_only`, SQLite refuses every write to the file, which is neither made nor migrated.
    """

    def __init__(self, state_dir: str, patience: float = 15, *, read_only: bool = False) -> None:
        self.state_dir, self.path = state_dir, f"{state_dir}/{FILE_NAME}"
        self._patience, self._read_only = patience, read_only
        self._is_copy = False
        self._depth = 0
        self._opened_as: object = None  # Set while the connection is fit to serve a later writer.
        try:
            self._open()
        except CorruptState:
            self.close()
            self._open()

    @property
    def writable(self) -> bool:
        return os.access(self.state_dir, os.W_OK) and os.access(self.path, os.W_OK)

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        return self._guarded(lambda: checked_rows(self._connection.execute(sql, _storable(values))))

    def run(self, sql: str, *values: object) -> int:
        """Execute a statement, and count the rows that it changed."""
        return self._guarded(lambda: self._connection.execute(sql, _storable(values)).rowcount)

    def require_writable(self) -> None:
        if not (self._is_copy or self.writable):
            raise ReadOnlyState(self.state_dir)

    def go_on_with_a_copy(self) -> None:
        """From here on a write reaches only a copy in memory, which lets a reader see what it would change."""
        if not self._is_copy:
            original = self._connection
            self.run("BEGIN")
            self._version()  # Takes the read lock with a time limit, which a backup does not have.
            self._connect(":memory:")
            original.backup(self._connection)
            original.close()

    def compact(self) -> None:
        """Write the file anew, so that no byte of a deleted row stays in it."""
        self.run("PRAGMA temp_store = MEMORY")
        self.run("INSERT INTO search (search) VALUES ('rebuild')")  # Until then it keeps the words of deleted rows.
        self.run("VACUUM")

    def verify(self) -> None:
        """Read every page, and repair the database if one is damaged."""
        if self.writable or self.rows("PRAGMA quick_check(1)")[0][0] != "ok":
            self._guarded(self._repair)
        self.close()

    def close(self) -> None:
        """A second call does nothing."""
        opened_as, self._opened_as = self._opened_as, None
        if opened_as and leave_spare(self.path, opened_as, self._connection):
            del self._connection  # It may be another thread's now, so a late use must fail.
        elif hasattr(self, "_connection"):
            self._connection.close()

    def __enter__(self) -> Self:
        if not self._depth:
            self.require_writable()
            self.run("BEGIN IMMEDIATE")
        self._depth += 1
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if self._depth == 1:
                self._guarded(self._connection.rollback if failure else self._connection.commit)
        finally:
            self._depth -= 1

    def _open(self) -> None:
        identity = None if self._read_only else file_identity(self.path)
        if spare := take_spare(self.path, identity) if identity else None:
            self._connection = spare
        else:
            self._connect(self.path if os.path.exists(self.path) or self._create() else ":memory:")
        self._opened_as = identity if self.writable else None
        if self._version() < VERSION:
            if self._read_only or not self.writable:
                self.go_on_with_a_copy()
            with self:
                self._migrate()
        # A writer must be told that it cannot write, and not be given a copy in silence.
        self._is_copy = self._is_copy and self._read_only

    def _create(self) -> bool:
        if self._read_only:
            return False
        try:
            private_folder(self.state_dir)
            # Closing a descriptor drops this process's locks on the file, so only ever open a new one.
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            return isinstance(error, FileExistsError)
        return True

    def _connect(self, path: str) -> None:
        self._connection = self._guarded(
            lambda: sqlite3.connect(path, _SHORT_WAIT, isolation_level=None, check_same_thread=False)
        )
        self._is_copy, self._opened_as = path == ":memory:", None
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = ON")  # Or a salvage could take a deleted row for a lost one.
        if self._read_only and not self._is_copy:
            self.run("PRAGMA query_only = ON")

    def _version(self) -> int:
        version: int = self.rows("PRAGMA user_version")[0][0]
        if version > VERSION:
            raise Refusal(f"{self.path}: written by a newer release (schema {version}); upgrade majordomus")
        return version

    def _migrate(self) -> None:
        from majordomus.state.schema import MIGRATIONS

        for migration in MIGRATIONS[self._version() :]:  # Read again, now that the lock is held.
            for statement in _statements(migration):
                self.run(statement)
        self.run(f"PRAGMA user_version = {VERSION}")

    def _patiently(self, action: Callable[[], Result]) -> Result:
        """Retry while the database is locked.

        SQLite's own wait backs off, so newcomers would starve the first in line.
        """
        deadline = time.monotonic() + self._patience
        while True:
            try:
                return action()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise

    def _repairing(self, action: Callable[[], Result]) -> Result:
        """A lone statement is tried again after a repair. A transaction is lost, and its caller must know."""
        try:
            return self._patiently(action)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        self._connection.rollback()
        self._repair()
        if self._depth:
            raise CorruptState(f"{self.path}: was damaged, and is now repaired; run the command again")
        return self._patiently(action)

    def _guarded(self, action: Callable[[], Result]) -> Result:
        try:
            return self._repairing(action)
        except UnicodeEncodeError:
            raise Refusal("the text is not valid UTF-8; send it as UTF-8") from None
        except OverflowError:
            raise Refusal("that number is too large; give a smaller one") from None
        except sqlite3.DatabaseError as error:
            code = error_code(error)
            if is_damage(error):
                raise Refusal(f"{self.path}: damaged beyond repair; move it away, and a new one is made") from None
            if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise ReadOnlyState(self.state_dir) from None
            if code == sqlite3.SQLITE_BUSY:
                raise Refusal(f"{self.path}: locked by another process; try again") from None
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise Refusal(f"{self.path}: {error}; free some space and try again") from None
            raise

    def _repair(self) -> None:
        if not self.writable:
            raise Refusal(f"{self.path}: damaged; run `majordomus doctor` outside the sandbox to repair it")
        from majordomus.state.repair import repair  # Loaded late: it is seldom needed.

        self._opened_as = None
        repair(self.path, self._patience)


def _statements(script: str) -> Iterator[str]:
    """Split a script into statements. A plain split would break a trigger, which has semicolons inside."""
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _storable(values: tuple[object, ...]) -> list[object]:
    """A NUL in a text is how a zeroed page shows, so none is stored."""
    return [value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in values]
