"""Starting and stopping the repository's one server."""

import errno
import fcntl
import os
import signal
import subprocess
import sys
import time

from majordomus import __version__
from majordomus.daemon.hang import Silence, is_stopped
from majordomus.daemon.lease import LOOPBACK, Lease, is_locked, lock_holder, lock_path, withdraw_lease
from majordomus.daemon.status import read_server
from majordomus.errors import Refusal, describe
from majordomus.files import read_bytes
from majordomus.git.checkout import Checkout
from majordomus.processes import is_alive, pid_of
from majordomus.state.folder import private_folder
from majordomus.text import one_line

# -P keeps the current folder, which is the repository's, off the import path.
PYTHON = (sys.executable, "-P", "-m")
_MOST_STARTS = 3
_GRACE_SECONDS = 4
_DETACH_SECONDS = 5


def start(checkout: Checkout, host: str = LOOPBACK) -> bool:
    """Start the server unless one holds the lock, and do not wait for it."""
    state_dir = private_folder(checkout.state_dir)
    lock = _open_privately(lock_path(state_dir), os.O_RDWR)
    try:
        # A dead server's lease goes before the lock reads as held, or clients would trust its port again.
        fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        withdraw_lease(state_dir)
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        os.ftruncate(lock, 0)
        with open(_log_path(state_dir), "wb", opener=_open_privately) as log:
            _detach(["majordomus.server", checkout.root, host, str(lock)], log.fileno(), lock)
    except BlockingIOError:
        return False
    finally:
        os.close(lock)
    return True


def ensure_in_background(checkout: Checkout, state: str) -> str:
    """For the start hook, which must not wait. Returns the state that follows."""
    if state == "outdated" or not start(checkout):
        with open(os.devnull, "wb") as nowhere:
            _detach(["majordomus", "--repo", checkout.root, "serve", "ensure"], nowhere.fileno())
    return "outdated" if state == "outdated" else "starting"


def ensure(checkout: Checkout, host: str | None = None, seconds: float = 60) -> Lease:
    """A server that answers, at this version or a later one, and on `host` if given. Any other is replaced."""
    state_dir = checkout.state_dir
    deadline, silence, starts = time.monotonic() + seconds, Silence(state_dir), 0
    while time.monotonic() < deadline:
        holder = lock_holder(state_dir)
        _, lease = read_server(state_dir)
        if lease and _release(lease.version) >= _release(__version__) and host in (None, lease.bound):
            return lease
        if lease:
            stop(state_dir, holder)
        elif is_locked(state_dir):
            if silence.is_hang(holder):
                stop(state_dir, holder, grace=0)
        elif starts == _MOST_STARTS:
            log = (read_bytes(_log_path(state_dir)) or b"").decode(errors="replace").strip()
            cause = one_line(log.rpartition("\n")[2]) or "no reason given"
            raise Refusal(f"the server did not start: {cause}; mend that and try again, or see {_log_path(state_dir)}")
        if starts < _MOST_STARTS and _start_or_refuse(checkout, host or LOOPBACK):
            starts += 1
        time.sleep(0.05)
    raise Refusal(f"the server gave no answer within {seconds:g} s; run `majordomus serve stop` and try again")


def end_if_hung(state_dir: str, silence: Silence) -> None:
    """For a client whose call is taking long: stop the server if it has hung."""
    holder = lock_holder(state_dir)
    if read_server(state_dir)[1]:
        silence.end()
    elif silence.is_hang(holder):
        stop(state_dir, holder, grace=0)


def end_if_stopped(state_dir: str) -> None:
    if (holder := lock_holder(state_dir)) and is_stopped(holder):
        stop(state_dir, holder, grace=0)


def stop(state_dir: str, holder: str = "", grace: float = _GRACE_SECONDS) -> None:
    """Signal only the process that wrote its identity into the lock that it holds, never the lease's pid.

    With `holder`, only that server is stopped: another client may have replaced it already.
    """
    began, asked = time.monotonic(), False
    while is_locked(state_dir):
        current = lock_holder(state_dir)
        if holder and current != holder:
            return
        holder, waited = current, time.monotonic() - began
        alive = is_alive(holder) if holder else False
        if alive is None or waited > 2 * _GRACE_SECONDS:
            raise _out_of_reach(state_dir)
        try:
            pid = pid_of(holder) if holder else 0
            if alive and waited >= grace:
                os.kill(pid, signal.SIGKILL)
            elif alive and not asked:
                os.kill(pid, signal.SIGTERM)
                os.kill(pid, signal.SIGCONT)
                asked = True
        except ProcessLookupError:
            pass
        except PermissionError:
            raise _out_of_reach(state_dir) from None
        time.sleep(0.02)
    withdraw_lease(state_dir)


def _out_of_reach(state_dir: str) -> Refusal:
    return Refusal(
        f"{lock_path(state_dir)}: held by a process that cannot be stopped from here; "
        "delete that file, which ends a running server and lets a new one start"
    )


def _start_or_refuse(checkout: Checkout, host: str) -> bool:
    try:
        return start(checkout, host)
    except OSError as error:
        if error.errno in (errno.EISDIR, errno.ELOOP, errno.ENOTDIR):
            remedy = "move it out of the way"
        elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            remedy = "run `majordomus serve ensure` outside the sandbox, as the user who owns that folder"
        else:
            remedy = "the server can start once that is mended"
        raise Refusal(f"{describe(error)}; {remedy}") from None


def _open_privately(path: str, flags: int) -> int:
    descriptor = os.open(path, flags | os.O_CREAT | os.O_NOFOLLOW | os.O_CLOEXEC, 0o600)
    try:
        os.fchmod(descriptor, 0o600)  # It may be there from before, with a wider mode.
    except OSError:
        pass  # Some file systems keep no modes.
    return descriptor


def _detach(module: list[str], output: int, *descriptors: int) -> None:
    """The shell exits at once and leaves the process to init, so that it never becomes our zombie."""
    try:
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", *PYTHON, *module],
            cwd="/",
            pass_fds=descriptors,
            start_new_session=True,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            timeout=_DETACH_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise OSError(f"/bin/sh could not start {module[0]}") from error


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def _log_path(state_dir: str) -> str:
    return f"{state_dir}/server.log"
