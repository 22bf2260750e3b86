"""Accepting connections, and dropping those that keep the server waiting.

uvicorn gives a half-sent request for ever, and asyncio's own accept loop spins once descriptors run out.
"""

import asyncio
import os
import resource
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from majordomus.server import socket_owner

_PATIENCE_SECONDS = 10
_PATIENCE_WHEN_FULL = 0.25
_WANTED_DESCRIPTORS = 4096
# Threads of their own: slow calls must not delay admission, nor a crowd start an lsof each.
_OWNER_LOOKUPS = ThreadPoolExecutor(4)


def raise_descriptor_limit() -> None:
    """macOS starts a process with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _WANTED_DESCRIPTORS)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def most_connections() -> int:
    """Half of the descriptors are kept for the database, git and files."""
    return min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], _WANTED_DESCRIPTORS) // 2


class Connection:
    def __init__(self, accepted: socket.socket, client: socket_owner.Address) -> None:
        self._socket, self._client, self._server = accepted, client, accepted.getsockname()
        self._is_own_user = False
        self.is_local = socket_owner.is_own_address(client[0])
        self.waiting_since: float | None = time.monotonic()

    @property
    def is_open(self) -> bool:
        return self._socket.fileno() != -1

    def wait_for_client(self) -> None:
        self.waiting_since = time.monotonic()

    def stop_waiting(self) -> None:
        self.waiting_since = None

    def drop(self) -> None:
        """The transport sees the connection end, and closes the socket itself."""
        self.stop_waiting()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    async def is_own_user(self) -> bool:
        """Whether the system says that the client is our user, or root."""
        if not self._is_own_user:
            loop = asyncio.get_running_loop()
            owner = await loop.run_in_executor(_OWNER_LOOKUPS, socket_owner.owner_of, self._client, self._server)
            # Once this connection has been reset, its addresses can be another's.
            self._is_own_user = owner in (0, os.geteuid()) and self._is_connected()
        return self._is_own_user

    def _is_connected(self) -> bool:
        try:
            self._socket.getpeername()
        except OSError:
            return False
        return True


class Acceptor:
    def __init__(self, protocol_for: Callable[[Connection], asyncio.Protocol]) -> None:
        self._protocol_for = protocol_for
        self._connections: list[Connection] = []

    async def run(self, listeners: list[socket.socket]) -> None:
        async with asyncio.TaskGroup() as group:
            for listener in listeners:
                group.create_task(self._accept_from(listener))
            while True:
                await asyncio.sleep(1)
                self._drop_those_waiting(_PATIENCE_SECONDS)

    async def _accept_from(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        while True:
            self._connections = [one for one in self._connections if one.is_open]
            if len(self._connections) >= most_connections():
                await self._make_room()
                continue
            try:
                await self._serve(*await asyncio.get_running_loop().sock_accept(listener))
            except ConnectionError:
                continue  # The client left first.
            except OSError:
                await self._make_room()

    async def _serve(self, accepted: socket.socket, client: socket_owner.Address) -> None:
        try:
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection = Connection(accepted, client)
            await asyncio.get_running_loop().connect_accepted_socket(lambda: self._protocol_for(connection), accepted)
        except OSError:
            accepted.close()
        else:
            self._connections.append(connection)

    async def _make_room(self) -> None:
        self._drop_those_waiting(_PATIENCE_WHEN_FULL)
        await asyncio.sleep(0.05)

    def _drop_those_waiting(self, seconds: float) -> None:
        for connection in self._connections:
            if connection.waiting_since is not None and time.monotonic() - connection.waiting_since > seconds:
                connection.drop()
