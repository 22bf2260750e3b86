"""The server's life: listen, publish the lease, and end soon after the last client has left."""

import asyncio
import os
import socket
from contextlib import closing, suppress

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from majordomus import __version__
from majordomus.capabilities.sessions import sweep
from majordomus.daemon.address import Address, forget_address, keep_address, kept_address, may_keep_address, new_token
from majordomus.daemon.lease import LOOPBACK, Lease, lock_path, withdraw_lease
from majordomus.daemon.status import note_own_lease
from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout
from majordomus.server.app import build_app
from majordomus.server.connections import Acceptor, Connection, raise_descriptor_limit
from majordomus.server.hook_socket import open_hook_socket, withdraw_hook_sockets
from majordomus.server.repository import LINGER_SECONDS, ServedRepository
from majordomus.state import events
from majordomus.state.database import Database


class _Server(uvicorn.Server):
    def __init__(self, served: ServedRepository, lock: int) -> None:
        config = uvicorn.Config(
            build_app(served),
            log_level="error",
            access_log=False,  # Every path holds the secret.
            proxy_headers=False,  # A remote caller could claim to be local.
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._served, self._lock = served, lock

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        open_hook_socket(self._served)
        await super().startup([])  # We accept connections ourselves.
        self._accepting = asyncio.create_task(Acceptor(self._protocol_for).run(sockets or []))
        self._served.lease.publish()
        self._watch = asyncio.create_task(self._keep_watch())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._watch.cancel()
        if self._holds_the_lock():
            withdraw_lease(self._served.state_dir)
            withdraw_hook_sockets(self._served.state_dir)
            await asyncio.to_thread(_tell, self._served.state_dir, "server.stopping")
        self._served.stopped.set_result(None)
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        await super().shutdown(sockets)

    def _protocol_for(self, connection: Connection) -> asyncio.Protocol:
        return H11Protocol(self.config, self.server_state, {**self.lifespan.state, "connection": connection})

    async def _keep_watch(self) -> None:
        served = self._served
        await asyncio.to_thread(_tell, served.state_dir, "server.started")
        try:
            while self._holds_the_lock() and not self._accepting.done():
                with suppress(Refusal, OSError):
                    served.lease.publish()
                    # This also closes dead agents' sessions, so that the Cockpit hears of it.
                    if await served.call(served.person(), "server", sweep):
                        served.stay_for(LINGER_SECONDS)
                if served.is_idle:
                    break
                await asyncio.sleep(1)
        finally:
            self.should_exit = True

    def _holds_the_lock(self) -> bool:
        """False once the repository has been deleted or moved."""
        try:
            return os.path.samestat(os.stat(lock_path(self._served.state_dir)), os.fstat(self._lock))
        except OSError:
            return False


def serve(checkout: Checkout, host: str, lock: int) -> None:
    raise_descriptor_limit()
    listener, address = take_address(checkout.state_dir, host)
    sockets = [listener] if host in (LOOPBACK, "0.0.0.0") else [listener, _listen(LOOPBACK, address.port)]
    lease = Lease(checkout.state_dir, os.getpid(), host, address.port, address.secret, __version__, new_token())
    note_own_lease(lease)
    _Server(ServedRepository(checkout, lease, address.seal), lock).run(sockets)


def take_address(state_dir: str, host: str) -> tuple[socket.socket, Address]:
    if host != LOOPBACK:
        return _listen_anew(host)  # Never kept, so that stopping the server shuts other machines out for good.
    if not may_keep_address(state_dir):
        forget_address(state_dir)
        return _listen_anew(host)
    if kept := kept_address(state_dir):
        with suppress(OSError):  # Whoever has the port may have been sent the secret, so both are replaced.
            return _listen(host, kept.port), kept
    listener, address = _listen_anew(host)
    keep_address(state_dir, address)
    return listener, address


def _listen_anew(host: str) -> tuple[socket.socket, Address]:
    listener = _listen(host, 0)
    return listener, Address(listener.getsockname()[1], new_token(), new_token())


def _listen(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), backlog=2048)


def _tell(state_dir: str, kind: str) -> None:
    with suppress(Refusal, OSError), closing(Database(state_dir, patience=1)) as db:
        events.emit(db, kind, version=__version__)
