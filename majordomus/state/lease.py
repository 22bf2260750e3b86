"""The one reading of the server's state, which every surface reports.

A kernel lock, held for the server's life, says that it runs. The lease only publishes its address.
"""

from __future__ import annotations

import fcntl
import json
import os

from majordomus import __version__
from majordomus.errors import Refusal
from majordomus.files import read_bytes, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    State = Literal["absent", "starting", "ready", "outdated", "stale"]

LOOPBACK = "127.0.0.1"  # The server always listens here, whatever else it is bound to.


def lease_path(state_dir: str) -> str:
    return f"{state_dir}/server.json"


def lock_path(state_dir: str) -> str:
    return f"{state_dir}/server.lock"


class Lease:
    def __init__(self, pid: int, bound: str, port: int, secret: str, version: str) -> None:
        self.pid, self.bound, self.port = int(pid), str(bound), int(port)
        self.secret, self.version = str(secret), str(version)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.secret}"

    @staticmethod
    def read(state_dir: str) -> Lease | None:
        try:
            return Lease(**json.loads(read_bytes(lease_path(state_dir)) or b""))
        except (ValueError, TypeError, OSError, Refusal):
            return None

    def publish(self, state_dir: str) -> None:
        current = Lease.read(state_dir)
        if not current or vars(current) != vars(self):
            write_atomically(lease_path(state_dir), json.dumps(vars(self)).encode())


def is_locked(state_dir: str) -> bool:
    try:
        with open(lock_path(state_dir), "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        pass
    return False


def read_server(state_dir: str, seconds: float = 2) -> tuple[State, Lease | None]:
    """`ready` means that this repository's server answers, at this version. Only a live lease is returned."""
    if not is_locked(state_dir):
        return ("stale" if os.path.lexists(lease_path(state_dir)) else "absent"), None
    if not (lease := Lease.read(state_dir)):
        return "starting", None
    from majordomus.state.wire import request

    try:
        status, body = request(lease, "GET", "/api/v1/health", seconds=seconds)
        health = json.loads(body)
        if status != 200 or health["pid"] != lease.pid:
            return "stale", None
        lease.version = health["version"]
    except (OSError, ValueError, KeyError, TypeError, OverflowError):
        return "stale", None
    return ("ready" if lease.version == __version__ else "outdated"), lease
