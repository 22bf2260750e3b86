"""Find and kill the processes that one driver started."""

import contextlib
import os
import signal
from pathlib import Path

from .waiting import wait_until

OWNER_VARIABLE = "MAJORDOMUS_TEST_OWNER"


def started_by(owner):
    """The tag finds daemons that left their parent; descent finds children given a filtered environment."""
    parents = {int(name): _parent(name) for name in os.listdir("/proc") if name.isdigit()}
    tag = f"{OWNER_VARIABLE}={owner}"
    found = {pid for pid in parents if tag in _read(pid, "environ").split("\0")}
    while children := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def program_paths(pid):
    """The executable of a process and, if that is node, the script that it runs."""
    try:
        executable = Path(os.readlink(f"/proc/{pid}/exe"))
    except OSError:  # It has just ended.
        return []
    if not executable.name.startswith("node"):
        return [executable]
    operands = [word for word in _read(pid, "cmdline").split("\0")[1:] if not word.startswith("-")]
    return [executable, *(Path(os.path.realpath(script)) for script in operands[:1])]


def kill(pids):
    # Stop them all first, so that none sees another die and gets to shut down cleanly.
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
    wait_until(lambda: not any(map(is_running, pids)), explain=lambda: f"one of {pids} survived SIGKILL")


def is_running(pid):
    status = _status(pid)
    return bool(status) and status[0] != "Z"


def _parent(pid):
    status = _status(pid)
    return int(status[1]) if status else None


def _status(pid):
    return _read(pid, "stat").rpartition(")")[2].split()


def _read(pid, name):
    try:
        return os.fsdecode(Path(f"/proc/{pid}/{name}").read_bytes())
    except OSError:
        return ""
