"""Changing a person's files, all or none, while their agents may be writing the same ones."""

import os
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, discard, read_bytes, write_new
from majordomus.personal.places import missing_folders
from majordomus.text import tilde

MOST_BYTES = 64 * MEGABYTE
_LOCK_SECONDS = 12
_ABANDONED_SECONDS = 10  # A lock's holder touches it more often than this.


class Edit(NamedTuple):
    path: str  # As its reader names it. If that is a link, the link stays and its target changes.
    before: bytes | None
    after: bytes | None
    remedy: str = "make it writable"
    lock: str = ""

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"


class ChangedMeanwhile(Refusal):
    """Another program wrote the file after we had read it."""


def read(path: str) -> bytes | None:
    try:
        return read_bytes(path, MOST_BYTES, tilde(path))
    except OSError as error:
        raise Refusal(f"{tilde(path)}: {error.strerror}; make it readable") from None


def apply(edits: Sequence[Edit]) -> None:
    edits = [edit for edit in edits if edit.after != edit.before]
    for edit in edits:
        require_writable(edit.path, edit.remedy)
    made: list[str] = []
    done: list[Edit] = []
    try:
        for edit in edits:
            for folder in missing_folders(edit.path):
                os.mkdir(folder)
                made.append(folder)
            _put(edit.path, edit.before, edit.after)
            done.append(edit)
    except BaseException as error:
        for one in reversed(done):
            with suppress(ChangedMeanwhile):
                _put(one.path, one.after, one.before)
        remove_empty(made)
        if isinstance(error, OSError):
            cause = f"cannot be written ({error.strerror}); nothing was changed"
            raise Refusal(f"{tilde(edit.path)}: {cause}; {edit.remedy}") from None
        raise


def require_writable(path: str, remedy: str) -> None:
    if os.path.islink(path) and not os.path.exists(path):
        raise Refusal(f"{tilde(path)}: a link to nothing; {remedy}")
    # Root could write to it all the same.
    if os.path.exists(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise Refusal(f"{tilde(path)}: read-only; {remedy}")


def remove_empty(folders: Sequence[str]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)


@contextmanager
def holding(lock: str) -> Iterator[None]:
    """Hold an agent's lock on its file. The lock is a folder, held by whoever makes it."""
    if not os.path.isdir(os.path.dirname(lock)):  # The agent has never run.
        yield
        return
    deadline = time.monotonic() + _LOCK_SECONDS
    while not _take(lock):
        if time.monotonic() > deadline:
            raise Refusal(f"{tilde(lock)}: the agent keeps its file locked; nothing was changed; try again")
        time.sleep(0.01)
    try:
        yield
    finally:
        remove_empty([lock])


def _take(lock: str) -> bool:
    try:
        os.mkdir(lock)
    except FileExistsError:
        with suppress(OSError):
            if time.time() - os.stat(lock).st_mtime > _ABANDONED_SECONDS:
                os.rmdir(lock)
        return False
    except OSError as error:
        raise Refusal(f"{tilde(lock)}: cannot be made ({error.strerror}); make its folder writable") from None
    return True


def _put(path: str, before: bytes | None, after: bytes | None) -> None:
    target = os.path.realpath(path)
    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        if after is not None:
            _stage(staged, after, target)
        if read(target) != before:  # As late as can be, since most agents take no lock.
            raise ChangedMeanwhile(f"{tilde(path)}: another program keeps writing it; nothing was changed; try again")
        if after is None:
            os.unlink(target)
        elif before is not None and os.stat(target).st_nlink > 1:  # A rename would part it from its other names.
            write_new(target, after)
        else:
            os.replace(staged, target)
    finally:
        discard(staged)


def _stage(staged: str, content: bytes, target: str) -> None:
    write_new(staged, content, 0o600)  # A new file stays private: agents add their secrets to it.
    if os.path.exists(target):
        status = os.stat(target)
        with open(staged, "rb") as file:
            os.fsync(file.fileno())
        with suppress(PermissionError):
            os.chown(staged, status.st_uid, status.st_gid)
        os.chmod(staged, stat.S_IMODE(status.st_mode))
