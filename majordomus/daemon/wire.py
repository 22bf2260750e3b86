"""One HTTP/1.0 exchange with our own server. Importing `http.client` would double the time of `env export`."""

import socket
import time
from collections.abc import Callable, Mapping

from majordomus.daemon.lease import KEY_HEADER, LOOPBACK, Lease

_SILENCE_SECONDS = 1


def send(lease: Lease, method: str, path: str, seconds: float) -> socket.socket:
    """Send a request, and return its connection for the caller to keep open."""
    connection = _connect(lease, seconds)
    try:
        connection.sendall(_head(lease, method, path, {}, 0))
    except BaseException:
        connection.close()
        raise
    return connection


def request(
    lease: Lease,
    method: str,
    path: str,
    headers: Mapping[str, str] | None = None,
    body: bytes = b"",
    seconds: float = 60,
    on_silence: Callable[[], None] | None = None,
) -> tuple[int, bytes]:
    """`on_silence` is called after each second in which the server has neither taken nor sent anything."""
    deadline = time.monotonic() + seconds
    unsent, received = _head(lease, method, path, headers or {}, len(body)) + body, []
    connection = _connect(lease, min(seconds, _SILENCE_SECONDS))
    try:
        while True:
            try:
                if unsent:
                    unsent = unsent[connection.send(unsent) :]
                elif chunk := connection.recv(1 << 16):
                    received.append(chunk)
                else:
                    return _parse(b"".join(received))
            except TimeoutError:
                if time.monotonic() >= deadline:
                    raise
                if on_silence:
                    on_silence()
    finally:
        connection.close()


def _connect(lease: Lease, seconds: float) -> socket.socket:
    connection = socket.socket()
    try:
        connection.settimeout(seconds)
        connection.connect((LOOPBACK.encode(), lease.port))  # As bytes, the host needs no IDNA codec.
        # After a crash anyone can listen on the port. Checking after connecting leaves no gap for that.
        if not lease.is_in_force():
            raise ConnectionRefusedError("the server has ended")
    except BaseException as error:
        connection.close()
        if isinstance(error, TimeoutError):
            raise ConnectionRefusedError("the server accepts no connection") from None
        raise
    return connection


def _head(lease: Lease, method: str, path: str, headers: Mapping[str, str], length: int) -> bytes:
    fields = {"Host": f"{LOOPBACK}:{lease.port}", KEY_HEADER: lease.key, "Content-Length": str(length), **headers}
    lines = [f"{method} /{lease.secret}{path} HTTP/1.0", *(f"{name}: {value}" for name, value in fields.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def _parse(response: bytes) -> tuple[int, bytes]:
    head, _, content = response.partition(b"\r\n\r\n")
    length = head.lower().partition(b"\r\ncontent-length:")[2].partition(b"\r")[0]
    if not head[9:12].isdigit() or len(content) < int(length or 0):
        raise ConnectionResetError("the server closed the connection")
    return int(head[9:12]), content
