"""What both ends of the hooks' socket share. Every hook loads it, so it imports next to nothing.

One connection carries one call and its reply, each after its length. The server declines by closing.
"""

import _socket
import os
import sys

from majordomus import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# A server of another version listens under another name, so it costs no wait and is sent nothing.
SOCKET_NAME = f"hooks-{__version__}.sock"
MOST_PAYLOAD = 64 * 1024 * 1024
PROBE = '{"majordomus_probe": true}'  # `doctor` sends this as the payload, to see that a hook is reached.
_LENGTH_BYTES = 4
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID, _XUCRED_BYTES = 0, 1, 2, 76  # From macOS's <sys/un.h>.


class InFolder:
    """A socket's path may have only about 100 bytes, so it is named from inside its folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        self._before = os.getcwd()
        os.chdir(self._folder)

    def __exit__(self, *_: object) -> None:
        os.chdir(self._before)


def probe_reply(provider: str, event: str) -> str:
    return f'{{"majordomus_probe": "{provider} {event}"}}'


def peer_of(connection: _socket.socket) -> tuple[int, int]:
    """The pid and the user at the other end. Raises OSError where the system does not say."""
    if sys.platform == "linux":
        credentials = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
        pid = int.from_bytes(credentials[:4], sys.byteorder)
    else:
        credentials = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES)
        pid = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
    return pid, int.from_bytes(credentials[4:8], sys.byteorder)  # The second field of both structures.


def send(connection: _socket.socket, message: bytes, on_silence: "Callable[[], None]") -> None:
    """`on_silence` is called each time that the socket's timeout passes. It raises to give up."""
    unsent = memoryview(len(message).to_bytes(_LENGTH_BYTES) + message)
    while unsent:
        try:
            unsent = unsent[connection.send(unsent) :]
        except TimeoutError:
            on_silence()


def receive(connection: _socket.socket, on_silence: "Callable[[], None]") -> bytearray:
    length = int.from_bytes(_receive_exactly(connection, _LENGTH_BYTES, on_silence))
    return _receive_exactly(connection, length, on_silence)


def _receive_exactly(connection: _socket.socket, length: int, on_silence: "Callable[[], None]") -> bytearray:
    received = bytearray()
    while len(received) < length:
        try:
            chunk = connection.recv(min(length - len(received), 1 << 18))
        except TimeoutError:
            on_silence()
            continue
        if not chunk:
            raise ConnectionResetError("the other end has closed")
        received += chunk
    return received
