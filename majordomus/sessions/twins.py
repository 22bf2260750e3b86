"""One event can reach us through several wirings: the repository's, the person's, or another agent's.

The first to arrive is handled, and its twins are passed over. They may run at once or in turn, and none can tell
whether the others will. So each session's last few events are kept in a small file, which needs no transaction.
"""

import fcntl
import json
import os
import time
from binascii import crc32
from contextlib import suppress
from typing import NamedTuple

from majordomus.providers.events import Event
from majordomus.state.folder import private_folder

_FOLDER = "recent-events"
_SECONDS = 20  # Twins that run in turn may each take most of their time limit.
_MOST_KEPT = 50
_KEPT_SECONDS = 3600


class _Handled(NamedTuple):
    event: int  # A checksum.
    at: float
    calls: dict[str, str]  # By wiring, the call that reported it. The first was handled.


def is_twin(state_dir: str, agent: str, event: Event, wiring: str, call_id: str) -> bool:
    """Whether another wiring has reported this event already. A repeated call gets the same answer."""
    path = f"{private_folder(state_dir, _FOLDER)}/{_checksum(agent, event.session):08x}"
    paths = [edit.path for edit in event.edits]
    mark = _checksum(event.kind, event.folder, event.is_resumed, event.subagent, event.tool, event.status, paths)
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        recent = _recent(file.read())
        same = [one for one in recent if one.event == mark]
        found = next((one for one in same if one.calls.get(wiring) == call_id), None)
        if not (found := found or next((one for one in same if wiring not in one.calls), None)):
            recent.append(found := _Handled(mark, time.time(), {}))
        found.calls[wiring] = call_id
        file.truncate(os.pwrite(file.fileno(), json.dumps(recent[-_MOST_KEPT:]).encode(), 0))
    return next(iter(found.calls)) != wiring


def prune(state_dir: str) -> None:
    for entry in os.scandir(private_folder(state_dir, _FOLDER)):
        with suppress(FileNotFoundError):
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                os.unlink(entry.path)


def _recent(content: bytes) -> list[_Handled]:
    try:
        return [one for one in map(_Handled._make, json.loads(content)) if 0 <= time.time() - one.at < _SECONDS]
    except (ValueError, TypeError):  # It is new, or its writer was killed.
        return []


def _checksum(*parts: object) -> int:
    return crc32(ascii(parts).encode())
