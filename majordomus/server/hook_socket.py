"""The Unix socket on which hooks are answered. It has threads of its own, so that HTTP never delays a hook."""

import glob
import marshal
import os
import select
import socket
import socketserver
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from majordomus.capabilities.place import Place
from majordomus.channel import SOCKET_NAME, InFolder, peer_of, receive, send
from majordomus.errors import OutOfTime, Refusal, describe
from majordomus.files import discard
from majordomus.hooks.afterwards import look_here
from majordomus.hooks.answering import HookCall, answer
from majordomus.server.repository import LINGER_SECONDS, ServedRepository
from majordomus.state.database import FILE_NAME
from majordomus.state.faults import log_fault
from majordomus.state.spare import keep_spares

_PATIENCE_SECONDS = 10


def open_hook_socket(served: ServedRepository) -> None:
    """Call it before other threads start, since it changes folder. The socket serves until the process ends."""
    try:
        withdraw_hook_sockets(served.state_dir)
        with InFolder(served.state_dir):
            listener = _Listener(served)
            os.chmod(SOCKET_NAME, 0o600)
    except OSError as error:  # Some file systems hold no sockets.
        print(f"hooks will answer themselves: {describe(error)}", file=sys.stderr)
        return
    keep_spares(f"{served.state_dir}/{FILE_NAME}")
    threading.Thread(target=listener.serve_forever, kwargs={"poll_interval": 3600}, daemon=True).start()


def withdraw_hook_sockets(state_dir: str) -> None:
    """Ours, and those that crashed servers of any version have left."""
    for name in glob.glob("hooks-*.sock", root_dir=state_dir):
        discard(f"{state_dir}/{name}")


class _Listener(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True  # A call that is cut off is answered by its hook.
    request_queue_size = 1024

    def __init__(self, served: ServedRepository) -> None:
        super().__init__(SOCKET_NAME, socketserver.BaseRequestHandler)
        self._served = served

    def finish_request(self, connection: Any, _: object) -> None:
        with suppress(OSError):  # The hook has gone.
            if peer_of(connection)[1] != os.geteuid():
                return
            connection.settimeout(_PATIENCE_SECONDS)
            message = receive(connection, _drop)
            looks: list[Callable[[], None]] = []
            if not _has_hung_up(connection) and (reply := self._answer(message, looks)) is not None:
                send(connection, reply.encode(), _drop)
            connection.close()
            for look in looks:
                look()

    def _answer(self, message: bytearray, looks: list[Callable[[], None]]) -> str | None:
        """None declines. The hook then tries for itself, and logs what fails there."""
        self._served.stay_for(LINGER_SECONDS)
        try:
            call = HookCall(**marshal.loads(message))

            def look_later(place: Place) -> None:
                looks.append(lambda: look_here(place, call.variables))

            return answer(call, look_later, self._served.state_dir) if time.monotonic() < call.deadline else None
        except (Refusal, OutOfTime):
            return None
        except Exception as error:  # It may fail only here, and then nobody else would say so.
            log_fault(self._served.state_dir, "server, answering a hook", error)
            return None


def _has_hung_up(connection: socket.socket) -> bool:
    """A hook sends nothing after its call, so anything to read is the connection's end."""
    watch = select.poll()
    watch.register(connection, select.POLLIN)
    return bool(watch.poll(0))


def _drop() -> None:
    raise ConnectionAbortedError("the hook keeps us waiting")
