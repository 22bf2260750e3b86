"""Cancelling somebody's run, by asking the process that runs it."""

import time

from majordomus.errors import Refusal
from majordomus.runs import folders, records
from majordomus.runs.records import Run
from majordomus.state.database import Database

_PATIENCE_SECONDS = 10
_MOMENT_SECONDS = 0.3


def cancel(db: Database, number: int, *, waits: bool) -> Run:
    """Returns the run once it has ended. Unless this `waits`, it gives up after a moment and returns it running."""
    if (run := records.by_id(db, number)).state != "running":
        return run
    db.require_writable()
    folders.ask_to_cancel(db.state_dir, number)
    deadline = time.monotonic() + (_PATIENCE_SECONDS if waits else _MOMENT_SECONDS)
    while folders.is_held(db.state_dir, number):
        if time.monotonic() > deadline:
            if not waits:
                break
            raise Refusal(f"run {number}: its caller does not answer, and will cancel it once resumed, as by `fg`")
        time.sleep(0.01)
    return records.by_id(db, number)
