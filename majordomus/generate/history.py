"""What this clone has written to files that git ignores.

A pull or a switch changes the record and leaves such files as they were, which would look like a hand edit.
"""

import json
from contextlib import suppress

from majordomus.files import read_bytes, write_atomically
from majordomus.generate.record import Line, Record, load_record
from majordomus.git.changes import ignored
from majordomus.git.checkout import find_checkout
from majordomus.state.folder import private_folder

_NAME = "written.json"


def record_with_history(root: str) -> Record:
    tracked = load_record(root)
    if not (earlier := _written(find_checkout(root).state_dir) - tracked.lines):
        return tracked
    private = ignored(root, {line[1] for line in earlier})
    return Record(tracked.lines, frozenset(line for line in earlier if line[1] in private))


def note_written(state_dir: str, earlier: frozenset[Line], now: set[Line]) -> None:
    """Earlier content stays known for as long as its file or entry is wanted: another worktree may have it."""
    wanted = {line[:-1] for line in now}
    lines = {line for line in now | earlier if line[0] in ("file", "entry") and line[:-1] in wanted}
    if lines != _written(state_dir):
        with suppress(OSError):  # Read-only, as in a sandbox.
            write_atomically(f"{private_folder(state_dir)}/{_NAME}", json.dumps(sorted(lines)).encode())


def _written(state_dir: str) -> set[Line]:
    try:
        return set(map(tuple, json.loads(read_bytes(f"{state_dir}/{_NAME}") or b"[]")))
    except (ValueError, TypeError):
        return set()
