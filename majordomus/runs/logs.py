"""A run's output on disk: the last two pieces, each named by the offset at which it starts."""

import os
from contextlib import suppress
from typing import NamedTuple

from majordomus.files import MEGABYTE, discard, read_bytes

LIMIT = MEGABYTE
_PIECE = LIMIT // 2


class Excerpt(NamedTuple):
    start: int  # In all that the command has printed.
    content: bytes

    @property
    def end(self) -> int:
        return self.start + len(self.content)


class Writer:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._size = 0
        self._has_failed = False

    def write(self, content: bytes) -> None:
        try:
            while content and not self._has_failed:
                content = content[self._append(content) :]
        except OSError:
            self._has_failed = True  # A full disk ends the log, not the run.

    def _append(self, content: bytes) -> int:
        used = self._size % _PIECE
        start = self._size - used
        if not used and start >= LIMIT:
            discard(f"{self._folder}/{start - LIMIT}.log")
        descriptor = os.open(f"{self._folder}/{start}.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            written = os.write(descriptor, content[: _PIECE - used])
        finally:
            os.close(descriptor)
        self._size += written
        return written


def read(folder: str, offset: int = 0) -> Excerpt:
    """What is kept from `offset` on. It starts later if the log was cut."""
    starts: list[int] = []
    with suppress(FileNotFoundError):
        starts = sorted(int(name[:-4]) for name in os.listdir(folder) if name.endswith(".log"))
    found = Excerpt(offset, b"")
    for start in (start for start in starts if start + _PIECE > offset):
        if content := (read_bytes(f"{folder}/{start}.log") or b"")[max(0, offset - start) :]:
            begins = max(start, offset)
            found = Excerpt(found.start, found.content + content) if begins == found.end else Excerpt(begins, content)
    return found
