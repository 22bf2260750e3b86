"""Cancelling somebody's run, by asking the process that runs it."""

import time

from majordomus.errors import Refusal
from majordomus.runs import folders, records
from majordomus.runs.records import Run
from majordomus.state.database import Database

_PATIENCE_SECONDS = 10


def cancel(db: Database, number: int) -> Run:
    """Returns the run once it has ended, which it may have already."""
    if (run := records.by_id(db, number)).state != "running":
        return run
    db.require_writable()
    folders.ask_to_cancel(db.state_dir, number)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while folders.is_held(db.state_dir, number):
        if time.monotonic() > deadline:
            raise Refusal(f"run {number}: its caller does not answer, and will cancel it once resumed, as by `fg`")
        time.sleep(0.01)
    return records.by_id(db, number)
