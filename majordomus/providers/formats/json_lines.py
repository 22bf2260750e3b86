"""A file with one JSON object on each line, as transcripts are. It may be very large, and may be growing."""

import json
import mmap
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from majordomus.errors import Refusal


def newest_first(path: str, holding: bytes = b"{", most_bytes: int = 1 << 62) -> Iterator[dict[str, Any]]:
    """The objects whose line has `holding` in it, within the file's last `most_bytes`. Other lines are not parsed."""
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{path}: not a regular file")
        if not status.st_size:
            return
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            first, end = max(0, len(content) - most_bytes), len(content)
            while (found := content.rfind(holding, first, end)) >= 0:
                start, stop = content.rfind(b"\n", 0, found) + 1, content.find(b"\n", found)
                with suppress(ValueError, RecursionError):  # The last line may be half written.
                    if isinstance(line := json.loads(content[start : stop if stop >= 0 else None]), dict):
                        yield line
                end = start
