"""Looking for the files that commands have changed, once the hook has its reply and nobody waits.

Two locks keep that cheap, in the server and without one: one worker looks, and at most one waits to look next.
"""

import fcntl
import os
import time
from collections.abc import Mapping
from typing import BinaryIO

from majordomus.capabilities.hooks import look_after_commands
from majordomus.capabilities.place import Place
from majordomus.on_behalf import on_behalf_of
from majordomus.state.faults import log_fault

_HEAD_START_SECONDS = 0.03  # Lets the hook exit first on a busy machine, since the agent waits for it.
_REST_FACTOR = 4  # So a burst of commands takes at most a fifth of a core,
_LONGEST_REST_SECONDS = 10  # unless one look takes several seconds.


def look_here(place: Place, variables: Mapping[str, str]) -> None:
    """Look for changed files in the calling thread. It may block for long."""
    if queue := _join_queue(place):
        with on_behalf_of(variables):
            _look_in_turn(place, queue)


def look_in_a_child(place: Place) -> None:
    """Look in a forked child, which closes the pipes that the agent reads. Close the database before this."""
    if not (queue := _join_queue(place)):
        return
    with queue:
        if os.fork():
            return
        try:
            os.setsid()
            nowhere = os.open(os.devnull, os.O_RDWR)
            for stream in range(3):
                os.dup2(nowhere, stream)
            os.closerange(3, queue.fileno())
            os.closerange(queue.fileno() + 1, 256)
            _look_in_turn(place, queue)
        finally:
            os._exit(0)


def _join_queue(place: Place) -> BinaryIO | None:
    """None if a worker waits already. That one will see our command too."""
    queue = _lock_file(place, "next-look.lock")
    try:
        fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        queue.close()
        return None
    return queue


def _look_in_turn(place: Place, queue: BinaryIO) -> None:
    with queue, _lock_file(place, "look.lock") as turn:
        time.sleep(_HEAD_START_SECONDS)
        fcntl.flock(turn, fcntl.LOCK_EX)
        fcntl.flock(queue, fcntl.LOCK_UN)
        began = time.monotonic()
        try:
            failures = look_after_commands(Place(place.folder, place.door))  # Its head may have moved meanwhile.
        except Exception as error:  # No caller is left to report it, so it is logged below.
            failures = [error]
        if os.path.isdir(place.folder):  # A checkout may be removed at any time.
            for failure in failures:
                log_fault(place.checkout.state_dir, "looking for a command's changes", failure)
        time.sleep(min((time.monotonic() - began) * _REST_FACTOR, _LONGEST_REST_SECONDS))


def _lock_file(place: Place, name: str) -> BinaryIO:
    flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
    return os.fdopen(os.open(f"{place.checkout.state_dir}/{name}", flags, 0o600), "rb")
