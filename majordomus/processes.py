"""Who our ancestors are, and whether a recorded process still lives."""

from __future__ import annotations

import os

_HAS_PROC = os.path.exists("/proc/self/stat")
# What stands between an agent and the program that it asked for.
_GO_BETWEENS = {"sh", "bash", "dash", "zsh", "fish", "ksh", "env", "timeout"}


class Process:
    def __init__(self, pid: int, parent: int, name: str, started: str) -> None:
        self.pid, self.parent, self.name, self.started = pid, parent, name, started

    @property
    def identity(self) -> str:
        """Names this process for good: pids are reused, and mean nothing in another namespace."""
        return f"{self.pid}|{self.started}|{_namespace()}"


def look_up(pid: int) -> Process | None:
    """The process, unless it is gone or a zombie."""
    if not _HAS_PROC:
        fields = _ps(pid, "stat=", "ppid=", "lstart=", "comm=").split(None, 7)
        if len(fields) < 8 or fields[0].startswith("Z"):
            return None
        return Process(pid, int(fields[1]), os.path.basename(fields[7].strip()), " ".join(fields[2:7]))
    head, _, tail = _proc(pid, "stat").rpartition(") ")
    fields = tail.split()
    if not fields or fields[0] == "Z":
        return None
    return Process(pid, int(fields[1]), head.partition("(")[2], fields[19])


def arguments(pid: int) -> list[str]:
    return _proc(pid, "cmdline").split("\0") if _HAS_PROC else _ps(pid, "args=").split()


def ancestors(most: int) -> list[Process]:
    """The nearest programs that led to this one, leaving out shells."""
    found: list[Process] = []
    pid = os.getppid()
    while pid > 1 and len(found) < most and (process := look_up(pid)):
        if process.name.lstrip("-") not in _GO_BETWEENS:
            found.append(process)
        pid = process.parent
    return found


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
    return process.started == started if process else None if may_be_hidden else False


def _namespace() -> str:
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return ""


def _proc(pid: int, name: str) -> str:
    try:
        with open(f"/proc/{pid}/{name}", "rb") as file:
            return os.fsdecode(file.read())
    except (FileNotFoundError, ProcessLookupError):
        return ""


def _ps(pid: int, *columns: str) -> str:
    import subprocess

    command = ["ps", "-p", str(pid), *(word for column in columns for word in ("-o", column))]
    # The start time must read the same whoever asks.
    environment = {**os.environ, "LC_ALL": "C", "TZ": "UTC"}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False).stdout
