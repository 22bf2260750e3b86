"""`/events`, `/events/pulse` and `/attach`: the requests that stay open, and so make their sender a client."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Annotated, Any

from fastapi import FastAPI, Header, Query
from fastapi.responses import StreamingResponse

from majordomus.errors import Refusal
from majordomus.server.connections import most_connections
from majordomus.server.repository import LINGER_SECONDS, ServedRepository
from majordomus.server.run_stream import read_run, run_events
from majordomus.server.watcher import Watcher
from majordomus.state import events as happenings
from majordomus.state.database import Database
from majordomus.state.events import Happening
from majordomus.views.json_types import RunOutput

_PULSE_SECONDS = 2


def add_streams(app: FastAPI, served: ServedRepository) -> None:
    watcher = Watcher(served.state_dir)

    @contextmanager
    def as_client() -> Iterator[None]:
        served.clients += 1
        try:
            yield
        finally:
            served.clients -= 1
            served.stay_for(LINGER_SECONDS)

    def refuse_a_crowd() -> None:
        if served.clients >= most_connections() // 2:  # The other half is for calls.
            raise Refusal(f"{served.clients} pages, streams and agents are attached, which is the limit; close one")

    async def start_at(last_seen: int | None) -> int:
        newest = await watcher.newest()
        return newest if last_seen is None else min(last_seen, newest)

    async def batches(last: int, seconds: float | None) -> AsyncIterator[list[Happening]]:
        """The events after `last` as they come, and an empty list after `seconds` without any."""
        going = True
        while going:
            has_news = await watcher.wait(last, seconds, served.stopped)
            going = not served.stopping  # One more round carries the news of that.
            found: list[Happening] = []
            if has_news or not going:
                with suppress(Refusal, OSError):
                    found = await asyncio.to_thread(_events_after, served.state_dir, last)
            last = found[-1].id if found else last
            yield found

    @app.get("/events", tags=["read"], summary="Events", response_class=StreamingResponse)
    async def events(
        last_event_id: Annotated[int | None, Header(ge=0, lt=2**62)] = None,
        run: Annotated[int | None, Query(ge=0, lt=2**62, description="Only this run, with its output")] = None,
    ) -> StreamingResponse:
        """One typed stream (SSE) of sessions, claims, overlaps, handovers, runs and the server. It resumes from
        Last-Event-ID."""
        refuse_a_crowd()

        async def stream(last: int) -> AsyncIterator[str]:
            with as_client():
                yield f"retry: 1000\nid: {last}\n\n"
                async for found in batches(last, None):
                    yield "".join(
                        f"id: {one.id}\nevent: {_type(one)}\ndata: {json.dumps(_data(one))}\n\n" for one in found
                    )

        async def follow(begun: RunOutput) -> AsyncIterator[str]:
            with as_client(), suppress(Refusal, OSError):
                async for event in run_events(served, begun):
                    yield event

        if run is not None:
            begun = await read_run(served, run, last_event_id or 0)
            return StreamingResponse(follow(begun), media_type="text/event-stream")
        return StreamingResponse(stream(await start_at(last_event_id)), media_type="text/event-stream")

    @app.get("/events/pulse", include_in_schema=False)
    async def pulse(
        last_event_id: Annotated[int | None, Header(ge=0, lt=2**62)] = None,
        after: Annotated[int | None, Query(ge=0, lt=2**62)] = None,
    ) -> StreamingResponse:
        """For pages: the same events, and a sign of life when there are none."""
        refuse_a_crowd()

        def beat(last: int, found: list[Happening]) -> str:
            data = {"seal": served.seal, "last": last, "events": [_data(one) for one in found]}
            return f"retry: 1000\nid: {last}\ndata: {json.dumps(data)}\n\n"

        async def stream(last: int) -> AsyncIterator[str]:
            with as_client():
                yield beat(last, [])
                async for found in batches(last, _PULSE_SECONDS):
                    last = found[-1].id if found else last
                    yield beat(last, found)

        start = await start_at(after if last_event_id is None else last_event_id)
        return StreamingResponse(stream(start), media_type="text/event-stream")

    @app.get("/attach", include_in_schema=False)
    async def attach() -> StreamingResponse:
        async def hold() -> AsyncIterator[str]:
            with as_client():
                yield "attached\n"
                await asyncio.wait([served.stopped])

        return StreamingResponse(hold())


def _events_after(state_dir: str, last: int) -> list[Happening]:
    with closing(Database(state_dir, read_only=True)) as db:
        return happenings.after(db, last)


def _type(event: Happening) -> str:
    return event.kind.partition(".")[0]


def _data(event: Happening) -> dict[str, Any]:
    return {"type": _type(event), "change": event.kind.partition(".")[2], "at": event.happened_at, **event.data}
