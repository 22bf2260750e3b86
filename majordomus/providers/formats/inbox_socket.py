"""Writing to a socket that an agent listens on."""

import socket

from majordomus.channel import peer_of

_SECONDS = 1


def send_line(address: str, pid: int | None, line: str) -> bool:
    """False if another process listens there: an inner agent can inherit an outer one's address."""
    with socket.socket(socket.AF_UNIX) as inbox:
        inbox.settimeout(_SECONDS)
        inbox.connect(address)
        if peer_of(inbox)[0] != pid:
            return False
        inbox.sendall(f"{line}\n".encode())
    return True
