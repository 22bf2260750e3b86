"""When a hook stops waiting for a silent server."""

import time
from contextlib import suppress

from majordomus.daemon.hang import is_stopped
from majordomus.daemon.launch import stop
from majordomus.errors import Refusal


def give_up_if_hung(state_dir: str, holder: str, wait_until: float) -> None:
    """The server is ended first: it may hold the database's lock, and could wake up and carry out the call late."""
    if time.monotonic() > wait_until or is_stopped(holder):
        with suppress(Refusal):
            stop(state_dir, holder, grace=0)
        raise ConnectionAbortedError("the server does not answer")
