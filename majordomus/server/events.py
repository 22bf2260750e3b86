"""`/events` and `/attach`: the two requests that stay open, and so make their sender a client."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Annotated

from fastapi import FastAPI, Header, Query
from fastapi.responses import StreamingResponse

from majordomus.errors import Refusal
from majordomus.server.connections import most_connections
from majordomus.server.repository import LINGER_SECONDS, ServedRepository
from majordomus.server.run_stream import read_run, run_events
from majordomus.state import events as happenings
from majordomus.state.database import Database
from majordomus.views.json_types import RunOutput

_POLL_SECONDS = 0.2


def add_streams(app: FastAPI, served: ServedRepository) -> None:
    @contextmanager
    def as_client() -> Iterator[None]:
        served.clients += 1
        try:
            yield
        finally:
            served.clients -= 1
            served.stay_for(LINGER_SECONDS)

    @app.get("/events", tags=["read"], summary="Events", response_class=StreamingResponse)
    async def events(
        last_event_id: Annotated[int | None, Header(ge=0, lt=2**62)] = None,
        run: Annotated[int | None, Query(ge=0, lt=2**62, description="Only this run, with its output")] = None,
    ) -> StreamingResponse:
        """One typed stream (SSE) of sessions, claims, overlaps, handovers, runs and the server. It resumes from
        Last-Event-ID."""
        if served.clients >= most_connections() // 2:  # The other half is for calls.
            raise Refusal(f"{served.clients} pages, streams and agents are attached, which is the limit; close one")

        async def stream(last: int) -> AsyncIterator[str]:
            with as_client():
                yield f"retry: 1000\nid: {last}\n\n"
                going = True
                while going:
                    going = not served.stopping  # One more round carries the news of that.
                    with suppress(Refusal, OSError):
                        last, text = await asyncio.to_thread(_events_after, served.state_dir, last)
                        if text:
                            yield text
                    await asyncio.sleep(_POLL_SECONDS if going else 0)

        async def follow(begun: RunOutput) -> AsyncIterator[str]:
            with as_client(), suppress(Refusal, OSError):
                async for event in run_events(served, begun):
                    yield event

        if run is not None:
            begun = await read_run(served, run, last_event_id or 0)
            return StreamingResponse(follow(begun), media_type="text/event-stream")
        newest = await asyncio.to_thread(_newest_event, served.state_dir)
        start = newest if last_event_id is None else min(last_event_id, newest)
        return StreamingResponse(stream(start), media_type="text/event-stream")

    @app.get("/attach", include_in_schema=False)
    async def attach() -> StreamingResponse:
        async def hold() -> AsyncIterator[str]:
            with as_client():
                yield "attached\n"
                while not served.stopping:
                    await asyncio.sleep(_POLL_SECONDS)

        return StreamingResponse(hold())


def _newest_event(state_dir: str) -> int:
    with closing(Database(state_dir, read_only=True)) as db:
        return happenings.newest_id(db)


def _events_after(state_dir: str, last: int) -> tuple[int, str]:
    """Commands, and hooks that find no server, write to the database, so that is where events are read from."""
    with closing(Database(state_dir, read_only=True)) as db:
        found = happenings.after(db, last)
    text = ""
    for event in found:
        kind, _, change = event.kind.partition(".")
        data = json.dumps({"type": kind, "change": change, "at": event.happened_at, **event.data})
        text += f"id: {event.id}\nevent: {kind}\ndata: {data}\n\n"
    return found[-1].id if found else last, text
