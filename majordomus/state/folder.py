"""The private state folder and its locks."""

import fcntl
import os
from contextlib import suppress


def private_folder(state_dir: str, name: str = "") -> str:
    """The state folder, or a folder inside it, made on demand for this user alone."""
    path = os.path.join(state_dir, name)
    if not os.path.isdir(path):
        for folder in (state_dir, path):
            with suppress(FileExistsError):
                os.mkdir(folder, 0o700)
    return path.rstrip("/")


class FolderLock:
    """Held for a `with` block. The kernel releases it if the holder dies, and it leaves no file."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        self._descriptor = os.open(self._folder, os.O_RDONLY)
        fcntl.flock(self._descriptor, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
