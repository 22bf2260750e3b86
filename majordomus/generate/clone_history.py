"""What this clone has written. Unlike the tracked record, nobody else can have forged it."""

import json
from contextlib import suppress
from typing import Any

from majordomus.files import read_bytes, write_atomically
from majordomus.generate.record import Line
from majordomus.state.folder import private_folder

_LINES, _MEANINGS = "written.json", "meanings.json"
_SPARE_MEANINGS = 20_000  # For other worktrees and branches.


class History:
    """`lines` are record lines. `meanings` maps each fingerprint or entry digest to what its content meant."""

    def __init__(self, state_dir: str, lines: frozenset[Line], meanings: dict[str, str]) -> None:
        self.lines, self.meanings = lines, meanings
        self._state_dir = state_dir
        self._in_use: dict[str, str] = {}

    def note(self, digest: str, meaning: str) -> None:
        self._in_use[digest] = meaning

    def save(self, lines: set[Line]) -> None:
        with suppress(OSError):  # Read-only, as in a sandbox.
            if lines != self.lines:
                self._write(_LINES, sorted(lines))
            if not self._in_use.keys() <= self.meanings.keys():
                spare = [pair for pair in self.meanings.items() if pair[0] not in self._in_use]
                self._write(_MEANINGS, dict(spare[-_SPARE_MEANINGS:]) | self._in_use)

    def _write(self, name: str, value: object) -> None:
        write_atomically(f"{private_folder(self._state_dir)}/{name}", json.dumps(value).encode())


def load_history(state_dir: str) -> History:
    lines = frozenset(map(tuple, _read(f"{state_dir}/{_LINES}", list)))
    return History(state_dir, lines, _read(f"{state_dir}/{_MEANINGS}", dict))


def _read(path: str, kind: type) -> Any:
    with suppress(ValueError):
        if isinstance(value := json.loads(read_bytes(path) or b""), kind):
            return value
    return kind()
