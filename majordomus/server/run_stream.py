"""One run's output as server-sent events. An event's id is an offset in that output, so a stream can resume."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import closing

from majordomus.server.repository import ServedRepository
from majordomus.state.database import Database
from majordomus.views.json_types import RunOutput
from majordomus.views.run_json import output_json

_POLL_SECONDS = 0.2


async def read_run(served: ServedRepository, number: int, offset: int) -> RunOutput:
    def read() -> RunOutput:
        with closing(Database(served.state_dir, read_only=True)) as db:
            return output_json(db, number, offset)

    return await asyncio.to_thread(read)


async def run_events(served: ServedRepository, run: RunOutput) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    while not served.stopping:
        if run["output"]:
            yield _event(run, "output", text=run["output"], skipped_bytes=run["skipped_bytes"])
        if run["state"] != "running":
            yield _event(run, "ended", state=run["state"], exit_code=run["exit_code"])
            return
        await asyncio.sleep(_POLL_SECONDS)
        run = await read_run(served, run["id"], run["next_offset"])


def _event(run: RunOutput, change: str, **details: object) -> str:
    data = json.dumps({"type": "run", "change": change, "id": run["id"], **details})
    return f"id: {run['next_offset']}\nevent: run\ndata: {data}\n\n"
