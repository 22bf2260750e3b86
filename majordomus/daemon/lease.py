"""The server's lock and lease.

A kernel lock, held for the server's life, says that it runs. The lease only publishes its address.
"""

import fcntl
import json
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import discard, read_bytes, write_atomically

LOOPBACK = "127.0.0.1"  # The server always listens here, whatever else it is bound to.
KEY_HEADER = "Majordomus-Key"


def lease_path(state_dir: str) -> str:
    return f"{state_dir}/server.json"


def lock_path(state_dir: str) -> str:
    return f"{state_dir}/server.lock"


def _key_path(state_dir: str) -> str:
    return f"{state_dir}/server.key"


class Lease(NamedTuple):
    """`secret` is in the URL, which other users can see in a command's arguments. `key` is in no such place.

    The key has a file of its own, as a header line: curl can send that, and older clients reject a new field.
    """

    state_dir: str
    pid: int
    bound: str
    port: int
    secret: str
    version: str
    key: str

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.secret}"

    @staticmethod
    def read(state_dir: str) -> "Lease | None":
        try:
            fields = json.loads(read_bytes(lease_path(state_dir)) or b"")
            key = (read_bytes(_key_path(state_dir)) or b"").decode().partition(": ")[2].strip()
            pid, port = int(fields["pid"]), int(fields["port"])
            return Lease(state_dir, pid, str(fields["bound"]), port, str(fields["secret"]), str(fields["version"]), key)
        except (ValueError, TypeError, KeyError, OSError, Refusal):
            return None

    def publish(self) -> None:
        if Lease.read(self.state_dir) != self:
            fields = {name: getattr(self, name) for name in ("pid", "bound", "port", "secret", "version")}
            write_atomically(_key_path(self.state_dir), f"{KEY_HEADER}: {self.key}\n".encode())
            write_atomically(lease_path(self.state_dir), json.dumps(fields).encode())

    def is_in_force(self) -> bool:
        """Whether a running server still has this lease. If so the port is ours: it is closed only afterwards."""
        current = Lease.read(self.state_dir) if is_locked(self.state_dir) else None
        return current is not None and (current.port, current.key) == (self.port, self.key)


def withdraw_lease(state_dir: str) -> None:
    discard(lease_path(state_dir))
    discard(_key_path(state_dir))


def lock_holder(state_dir: str) -> str:
    """The identity that the last server wrote into the lock, or '' if there is none."""
    try:
        identity = (read_bytes(lock_path(state_dir)) or b"").decode()
    except (ValueError, OSError, Refusal):
        return ""
    pid = identity.partition("|")[0]
    return identity if identity.count("|") == 2 and pid.isdecimal() and 0 < int(pid) < 2**31 else ""


def is_locked(state_dir: str) -> bool:
    try:
        with open(lock_path(state_dir), "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        pass
    return False
