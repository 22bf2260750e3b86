"""When a file was changed or removed, as the file system shows it.

The status change time is used, since `mv` and `cp -p` keep the modification time.
"""

import functools
import os
from contextlib import suppress
from typing import NamedTuple

_TICK_SECONDS = 0.01  # A file's time comes from a clock that is behind ours by up to this.


class Span(NamedTuple):
    start: float
    end: float

    def meets(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end


class Removal(NamedTuple):
    """A removal is dated by its folder's time, which is not exact if another file there changed as late."""

    latest: Span
    is_exact: bool


class ChangeTimes:
    """It looks at each folder once."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._removal_in = functools.cache(self._look_for_removal)
        self._move_of = functools.cache(self._look_for_move)

    def written(self, path: str) -> Span | None:
        """None if there is no such file."""
        try:
            return _span(os.lstat(f"{self._root}/{path}"))
        except OSError:
            return None

    def moved(self, path: str) -> Span | None:
        """When a folder above it may last have been renamed, which leaves the file's own times alone."""
        return self._move_of(os.path.dirname(path))

    def removed(self, path: str) -> Removal:
        return self._removal_in(os.path.dirname(path))

    def _look_for_move(self, folder: str) -> Span | None:
        if not folder:
            return None
        moves = [self._move_of(os.path.dirname(folder))]
        with suppress(OSError):
            status = os.lstat(f"{self._root}/{folder}")
            if status.st_ctime_ns != status.st_mtime_ns:
                moves.append(_span(status))
        return max(filter(None, moves), default=None)

    def _look_for_removal(self, folder: str) -> Removal:
        place = f"{self._root}/{folder}"
        if folder and not os.path.isdir(place):
            return self._removal_in(os.path.dirname(folder))
        latest = _span(os.stat(place))
        others = (self.written(os.path.join(folder, name)) for name in os.listdir(place) if name != ".git")
        return Removal(latest, not any(other and other.end >= latest.start for other in others))


def _span(status: os.stat_result) -> Span:
    counts_whole_seconds = status.st_ctime_ns % 10**9 == 0
    return Span(status.st_ctime, status.st_ctime + _TICK_SECONDS + (1 if counts_whole_seconds else 0))
