"""One HTTP/1.0 exchange with our own server.

`http.client` takes 1.5 P to import, and the `socket` wrapper 0.3 P; the start hook has neither to spare.
"""

from __future__ import annotations

import _socket

from majordomus.state.lease import LOOPBACK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from majordomus.state.lease import Lease


def send(
    lease: Lease, method: str, path: str, headers: Mapping[str, str], body: bytes, seconds: float
) -> _socket.socket:
    fields = {"Host": f"{LOOPBACK}:{lease.port}", "Content-Length": str(len(body)), **headers}
    lines = [
        f"{method} /{lease.secret}{path} HTTP/1.0",
        *(f"{name}: {value}" for name, value in fields.items()),
    ]
    connection = _socket.socket()
    try:
        connection.settimeout(seconds)
        connection.connect((LOOPBACK.encode(), lease.port))  # As bytes, the host needs no IDNA codec.
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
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
) -> tuple[int, bytes]:
    connection = send(lease, method, path, headers or {}, body, seconds)
    try:
        head, _, content = b"".join(iter(lambda: connection.recv(1 << 16), b"")).partition(b"\r\n\r\n")
    finally:
        connection.close()
    length = head.lower().partition(b"\r\ncontent-length:")[2].partition(b"\r")[0]
    if not head[9:12].isdigit() or len(content) < int(length or 0):
        raise ConnectionResetError("the server closed the connection")
    return int(head[9:12]), content
