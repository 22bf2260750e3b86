"""Waking an idle Claude Code through its inbox socket."""

import json
import socket

from majordomus.channel import peer_of
from majordomus.providers.outside import Sighting

_SECONDS = 1


def wake(session: Sighting, address: str, sentence: str) -> bool:
    with socket.socket(socket.AF_UNIX) as inbox:
        inbox.settimeout(_SECONDS)
        inbox.connect(address)
        if peer_of(inbox)[0] != session.pid:  # An inner agent can inherit an outer one's address.
            return False
        inbox.sendall(json.dumps({"type": "user", "message": {"role": "user", "content": sentence}}).encode() + b"\n")
    return True
