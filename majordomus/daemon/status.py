"""The one reading of the server's state, which every surface reports."""

import json
import os
import time
from typing import Literal

from majordomus import __version__
from majordomus.daemon.lease import Lease, is_locked, lease_path, lock_path

State = Literal["absent", "starting", "ready", "outdated", "stale"]

_LONGEST_START = 30
_own_leases: dict[str, Lease] = {}


def note_own_lease(lease: Lease) -> None:
    """For the server, which need not ask itself whether it answers."""
    _own_leases[lease.state_dir] = lease


def read_server(state_dir: str, seconds: float = 2) -> tuple[State, Lease | None]:
    """`ready` means that this repository's server answers, at this version. Only a live lease is returned."""
    if own := _own_leases.get(state_dir):
        return "ready", own
    if not is_locked(state_dir):
        return ("stale" if os.path.lexists(lease_path(state_dir)) else "absent"), None
    if not (lease := Lease.read(state_dir)):
        return ("starting" if _was_locked_lately(state_dir) else "stale"), None
    from majordomus.daemon.wire import request  # It loads `socket`, which a hook with no server does without.

    try:
        status, body = request(lease, "GET", "/api/v1/health", seconds=seconds)
        health = json.loads(body)
        if status != 200 or health["pid"] != lease.pid:
            return "stale", None
        lease = lease._replace(version=health["version"])
    except (OSError, ValueError, KeyError, TypeError, OverflowError):
        return "stale", None
    return ("ready" if lease.version == __version__ else "outdated"), lease


def _was_locked_lately(state_dir: str) -> bool:
    try:
        return time.time() - os.stat(lock_path(state_dir)).st_mtime < _LONGEST_START
    except OSError:
        return False
