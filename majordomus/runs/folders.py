"""A run's private folder. Its caller holds a lock on it, and a file in it asks that caller to cancel.

Neither uses a pid, so both work from another pid namespace, and nobody signals a process that is not its own child.
"""

import fcntl
import os
from contextlib import suppress

from majordomus.files import discard, write_new
from majordomus.state.folder import private_folder


def path_of(state_dir: str, number: int) -> str:
    return f"{state_dir}/runs/{number}"


def hold(state_dir: str, number: int) -> int:
    """Make the folder and lock it, until the descriptor is closed or this process dies."""
    private_folder(state_dir, "runs")
    remove(state_dir, number)  # A database that was moved away had its own run of this number.
    os.mkdir(path := path_of(state_dir, number), 0o700)
    descriptor = os.open(path, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    return descriptor


def is_held(state_dir: str, number: int) -> bool:
    try:
        descriptor = os.open(path_of(state_dir, number), os.O_RDONLY)
    except FileNotFoundError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def ask_to_cancel(state_dir: str, number: int) -> None:
    write_new(f"{path_of(state_dir, number)}/cancel", b"", 0o600)


def is_asked_to_cancel(state_dir: str, number: int) -> bool:
    return os.path.exists(f"{path_of(state_dir, number)}/cancel")


def remove(state_dir: str, number: int) -> None:
    path = path_of(state_dir, number)
    with suppress(FileNotFoundError):
        for name in os.listdir(path):
            discard(f"{path}/{name}")
        os.rmdir(path)
