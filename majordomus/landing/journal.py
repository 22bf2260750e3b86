"""The lock that makes landings queue, and the note that lets the next command finish one that was killed."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from majordomus.files import discard, read_bytes, write_atomically
from majordomus.state.folder import private_folder

FILE_NAME = "landing.json"


class Attempt(NamedTuple):
    """`tip` and `trunk_tip` are the two commits as it found them, and `result` is their merge."""

    worktree: str
    branch: str
    tip: str
    trunk: str
    trunk_tip: str
    result: str = ""
    is_verified: bool = False


class Journal:
    """`lock` is a descriptor. A git that inherits it keeps the lock until that git has ended too."""

    def __init__(self, state_dir: str, lock: int) -> None:
        self.lock, self._path = lock, f"{state_dir}/{FILE_NAME}"

    def read(self) -> Attempt | None:
        content = read_bytes(self._path)
        return Attempt(**json.loads(content)) if content else None

    def write(self, attempt: Attempt) -> Attempt:
        write_atomically(self._path, json.dumps(attempt._asdict()).encode())
        return attempt

    def clear(self) -> None:
        discard(self._path)


@contextmanager
def turn(state_dir: str, on_queueing: Callable[[], None]) -> Iterator[Journal]:
    """`on_queueing` is called if another landing is under way. Unless it raises, we wait."""
    lock = os.open(f"{private_folder(state_dir)}/landing.lock", os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_queueing()
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield Journal(state_dir, lock)
    finally:
        os.close(lock)
