"""Telling a hung server from a busy one."""

import time

from majordomus.daemon.lease import Lease, lock_holder
from majordomus.processes import Process, look_up, pid_of

# How long it may be silent while it uses no processor time, and while it does.
_IDLE_SECONDS = 5
_IDLE_SECONDS_WHILE_STARTING = 20
_BUSY_SECONDS = 30


class Silence:
    """Times how long a server has not answered. A slow call does not count: the server answers others meanwhile."""

    def __init__(self, state_dir: str) -> None:
        self._state_dir = state_dir
        self._holder = ""
        self.end()

    def end(self) -> None:
        self._began = self._last_worked = time.monotonic()
        self._processor_time = ""

    def is_hang(self, holder: str) -> bool:
        """Call this each time that the server, which `holder` names, has failed to answer."""
        if holder != self._holder:
            self._holder = holder
            self.end()
        if not holder or holder != lock_holder(self._state_dir):
            return False
        process, now = _process_of(holder), time.monotonic()
        if not process:
            self._last_worked = now
        elif process.is_stopped:
            return True
        elif process.processor_time != self._processor_time:
            self._processor_time, self._last_worked = process.processor_time, now
        if not Lease.read(self._state_dir):
            self._began = now
            return now - self._last_worked > _IDLE_SECONDS_WHILE_STARTING
        return now - self._last_worked > _IDLE_SECONDS or now - self._began > _BUSY_SECONDS


def is_stopped(holder: str) -> bool:
    """Whether the process is suspended, as by SIGSTOP."""
    process = _process_of(holder)
    return process is not None and process.is_stopped


def _process_of(holder: str) -> Process | None:
    """None if it has gone, or cannot be seen from here."""
    try:
        process = look_up(pid_of(holder))
    except OSError:
        return None
    return process if process and process.identity == holder else None
