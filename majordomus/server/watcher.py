"""One watch on the database for all streams. Commands, and hooks that find no server, write their events there."""

import asyncio
from contextlib import closing, suppress

from majordomus.errors import Refusal
from majordomus.state import events
from majordomus.state.database import Database

_POLL_SECONDS = 0.2


class Watcher:
    def __init__(self, state_dir: str) -> None:
        self._state_dir = state_dir
        self._waiting: dict[asyncio.Future[None], int] = {}
        self._polling: asyncio.Task[None] | None = None

    async def newest(self) -> int:
        return await asyncio.to_thread(self._read_newest)

    async def wait(self, last: int, seconds: float | None, stopping: asyncio.Future[None]) -> bool:
        """Whether an event after `last` came before the time was up, or the server stopped."""
        news = asyncio.get_running_loop().create_future()
        self._waiting[news] = last
        if not self._polling or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            await asyncio.wait([news, stopping], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._waiting[news]
        return news.done()

    async def _poll(self) -> None:
        while self._waiting:
            with suppress(Refusal, OSError):
                newest = await self.newest()
                for news, last in self._waiting.items():
                    if newest > last and not news.done():
                        news.set_result(None)
            await asyncio.sleep(_POLL_SECONDS)

    def _read_newest(self) -> int:
        with closing(Database(self._state_dir, read_only=True)) as db:
            return events.newest_id(db)
