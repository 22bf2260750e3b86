"""Starting and stopping the repository's one server."""

from __future__ import annotations

import fcntl
import os
import sys
import time

from majordomus import __version__
from majordomus.errors import Refusal
from majordomus.files import discard, read_text
from majordomus.state.folder import private_folder
from majordomus.state.lease import LOOPBACK, Lease, is_locked, lease_path, lock_path, read_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.git.checkout import Checkout

# -P keeps the current folder, which is the repository's, off the import path.
PYTHON = (sys.executable, "-P", "-m")
_HUNG_AFTER = 10


def start(checkout: Checkout, host: str = LOOPBACK) -> bool:
    """Start the server unless one holds the lock, and do not wait for it."""
    state_dir = private_folder(checkout.state_dir)
    lock = os.open(lock_path(state_dir), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        discard(lease_path(state_dir))
        os.ftruncate(lock, 0)
        _detach(["majordomus.server", checkout.root, host, str(lock)], _log_path(state_dir), lock)
    except BlockingIOError:
        return False
    finally:
        os.close(lock)
    return True


def ensure_in_background(checkout: Checkout, state: str) -> str:
    """For the start hook, which must not wait. Returns the state that follows."""
    if state == "outdated":
        _detach(["majordomus", "--repo", checkout.root, "serve", "ensure"], os.devnull)
        return state
    return "starting" if start(checkout) or state == "absent" else state


def ensure(checkout: Checkout, host: str = LOOPBACK, seconds: float = 30) -> Lease:
    """A server that answers, at this version or a later one. An older or hung one is replaced."""
    state_dir = checkout.state_dir
    began = time.monotonic()
    silent_since, starts = began, 0
    while time.monotonic() < began + seconds and starts < 3:
        state, lease = read_server(state_dir)
        if lease and _release(lease.version) >= _release(__version__):
            return lease
        if state != "stale":
            silent_since = time.monotonic()
        if lease or time.monotonic() > silent_since + _HUNG_AFTER:
            stop(state_dir)
        starts += start(checkout, host)
        time.sleep(0.05)
    raise Refusal(f"the server did not start; see {_log_path(state_dir)}")


def stop(state_dir: str) -> None:
    """Signal only the process that wrote its identity into the lock that it holds, never the lease's pid."""
    import signal

    from majordomus.processes import is_alive

    began, holder, signalled = time.monotonic(), "", False
    while is_locked(state_dir):
        current = read_text(lock_path(state_dir)) or ""
        if holder and current != holder:
            return  # Ours has gone, and a waiting client has started the next.
        holder, waited = current, time.monotonic() - began
        alive = holder.count("|") == 2 and is_alive(holder)
        if alive is None or waited > 8:
            raise Refusal("the server cannot be stopped from here; run `majordomus serve stop` where it runs")
        if alive and (not signalled or waited > 4):
            try:
                os.kill(int(holder.partition("|")[0]), signal.SIGKILL if signalled else signal.SIGTERM)
            except ProcessLookupError:
                pass
            signalled = True
        time.sleep(0.02)
    discard(lease_path(state_dir))


def _detach(module: list[str], log: str, *descriptors: int) -> None:
    # Not posix_spawn: some builds of Python, such as conda's, cannot give it a new session.
    import subprocess

    with open(log, "wb") as output:
        subprocess.Popen(
            [*PYTHON, *module],
            cwd="/",
            pass_fds=descriptors,
            start_new_session=True,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def _log_path(state_dir: str) -> str:
    return f"{state_dir}/server.log"
