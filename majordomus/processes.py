"""Who our ancestors are, whether a recorded process still lives, and what it is doing."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from majordomus.on_behalf import callers_variables

_HAS_PROC = os.path.exists("/proc/self/stat")
# Shells and wrappers that may sit between an agent and the program that it runs.
_GO_BETWEENS = {"sh", "bash", "dash", "zsh", "fish", "ksh", "env", "timeout"}
_PS_SECONDS = 2
_OPEN_OR_OPENING = ("01", "02")  # States in /proc/net/tcp.


class Process(NamedTuple):
    """`processor_time` has no unit: it only changes while the process works."""

    pid: int
    parent: int
    name: str
    started: str
    state: str
    processor_time: str

    @property
    def is_stopped(self) -> bool:
        return self.state.startswith("T")

    @property
    def identity(self) -> str:
        """A lasting name for the process. A pid alone may be reused, and means nothing in another namespace."""
        return f"{self.pid}|{self.started}|{_namespace()}"


class Child(NamedTuple):
    pid: int
    started_at: float  # An estimate that may be early, but never late.


def look_up(pid: int) -> Process | None:
    """The process, unless it is gone or a zombie. Raises OSError where the system does not say."""
    if not _HAS_PROC:
        fields = _ps(pid, "stat=", "ppid=", "time=", "lstart=", "comm=").split(None, 8)
        if len(fields) < 9 or fields[0].startswith("Z"):
            return None
        state, parent, processor_time, *started, program = fields
        return Process(pid, int(parent), os.path.basename(program.strip()), " ".join(started), state, processor_time)
    head, _, tail = _proc(pid, "stat").rpartition(") ")
    fields = tail.split()
    if not fields or fields[0] == "Z":
        return None
    return Process(pid, int(fields[1]), head.partition("(")[2], fields[19], fields[0], " ".join(fields[11:13]))


def arguments(pid: int) -> list[str]:
    """Raises OSError where the system does not say."""
    return _proc(pid, "cmdline").split("\0") if _HAS_PROC else _ps(pid, "args=").split()


def program_of(pid: int) -> str:
    """The path of the file that it runs. Raises OSError where the system does not say."""
    return os.readlink(f"/proc/{pid}/exe") if _HAS_PROC else _ps(pid, "comm=").strip()


def ancestors(most: int, parent: int | None = None) -> list[Process]:
    """The nearest programs that led to this one, leaving out shells."""
    found: list[Process] = []
    pid = parent or os.getppid()
    try:
        while pid > 1 and len(found) < most and (process := look_up(pid)):
            if process.name.lstrip("-") not in _GO_BETWEENS:
                found.append(process)
            pid = process.parent
    except OSError:
        pass  # The rest are hidden, as in a sandbox.
    return found


def children(pid: int) -> list[Child]:
    """Raises OSError where the system does not say."""
    if not _HAS_PROC:
        now, rows = time.time(), map(str.split, _ps(None, "ppid=", "pid=", "etime=").splitlines())
        return [Child(int(child), now - _seconds(age) - 1) for parent, child, age in rows if int(parent) == pid]
    with open("/proc/uptime") as uptime:
        booted_at, ticks = time.time() - float(uptime.read().split()[0]) - 0.01, os.sysconf("SC_CLK_TCK")
    found = []
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(PermissionError):  # Another user's.
            if (process := look_up(int(name))) and process.parent == pid:
                found.append(Child(process.pid, booted_at + int(process.started) / ticks))
    return found


def has_variable(pid: int, name: str, value: str) -> bool | None:
    """Whether the process was started with this variable and value. None where the system does not say."""
    try:
        return f"{name}={value}" in _proc(pid, "environ").split("\0") if _HAS_PROC else None
    except PermissionError:
        return None


def has_connection(pid: int) -> bool | None:
    """Whether it has a TCP connection. None where the system does not say."""
    if not _HAS_PROC:
        return None
    held = set()
    for descriptor in os.listdir(f"/proc/{pid}/fd"):
        with suppress(FileNotFoundError):
            held.add(os.readlink(f"/proc/{pid}/fd/{descriptor}"))
    rows = (row.split() for table in ("net/tcp", "net/tcp6") for row in _proc(pid, table).splitlines()[1:])
    return any(row[3] in _OPEN_OR_OPENING and f"socket:[{row[9]}]" in held for row in rows)


def own_identity() -> str:
    """'' where a process cannot see even itself."""
    try:
        me = look_up(os.getpid())
    except OSError:
        return ""
    return me.identity if me else ""


def pid_of(identity: str) -> int:
    return int(identity.partition("|")[0])


def is_alive(identity: str) -> bool | None:
    """None where that cannot be seen from here, as from inside a sandbox."""
    number, started, namespace = identity.split("|")
    if namespace != _namespace():
        return None
    may_be_hidden = False
    try:
        os.kill(int(number), 0)
    except ProcessLookupError:
        return False
    except PermissionError:  # A sandbox forbids it, or another user's process has this pid now.
        may_be_hidden = True
    try:
        process = look_up(int(number))
    except OSError:  # A macOS sandbox does not let `ps` run.
        return None
    if process:
        return process.started == started
    return None if may_be_hidden else False


def _namespace() -> str:
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return ""


def _proc(pid: int, name: str) -> str:
    try:
        with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except (FileNotFoundError, ProcessLookupError):
        return ""


def _seconds(elapsed: str) -> int:
    """The seconds in a time that `ps` prints as [[DAYS-]HOURS:]MINUTES:SECONDS."""
    parts = reversed(elapsed.replace("-", ":").split(":"))
    return sum(int(part) * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))


def _ps(pid: int | None, *columns: str) -> str:
    """These columns of `ps` for one process, or for all if `pid` is None."""
    import subprocess  # Slow to load, and not needed where there is /proc.

    which = ["-A"] if pid is None else ["-p", str(pid)]
    command = ["ps", *which, *(word for column in columns for word in ("-o", column))]
    # The start time must read the same whoever asks.
    environment = {**callers_variables(), "LC_ALL": "C", "TZ": "UTC"}
    try:
        run = subprocess.run(command, capture_output=True, env=environment, timeout=_PS_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"ps gave no answer within {_PS_SECONDS} s; try again") from None
    is_gone = run.returncode == 1 and not run.stderr
    if run.returncode and not is_gone:
        raise OSError(f"ps failed with status {run.returncode}; mend what `ps {' '.join(which)}` reports")
    return os.fsdecode(run.stdout)
