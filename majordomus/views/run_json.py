"""Runs as JSON."""

import re
import time

from majordomus.runs import folders, logs, records
from majordomus.runs.records import Run
from majordomus.state.database import Database
from majordomus.views import json_types
from majordomus.views.run_text import plain, with_redraws
from majordomus.workspace import age

# The start of an escape, a line end or a character, whose rest is yet to be printed.
_UNFINISHED = rb"(?:\x1b\[?[0-?]*|\r|[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z"


def run_json(run: Run) -> json_types.Run:
    return {
        "id": run.id,
        "name": run.name,
        "command": run.command,
        "purpose": run.purpose,
        "state": run.state,
        "exit_code": run.exit_code,
        "timed_out": run.timed_out,
        "author": run.author,
        "worktree": run.worktree,
        "tree": run.tree,
        "started_seconds_ago": age(run.started_at),
        "seconds": None if run.state == "lost" else round((run.ended_at or time.time()) - run.started_at, 2),
    }


def output_json(db: Database, number: int, offset: int, *, redraws: bool = False) -> json_types.RunOutput:
    run = records.by_id(db, number)  # Before its log, so that an ended run comes with all of it.
    start, content = logs.read(folders.path_of(db.state_dir, number), offset)
    if run.state == "running" and (unfinished := re.search(_UNFINISHED, content[-32:])):
        content = content[: -len(unfinished[0])]
    return {
        **run_json(run),
        "output": with_redraws(content) if redraws else plain(content),
        "skipped_bytes": start - offset,
        "next_offset": start + len(content),
    }
