"""Waking an idle OpenCode through the socket that our plugin listens on."""

import json

from majordomus.processes import arguments
from majordomus.providers.formats.inbox_socket import send_line
from majordomus.providers.outside import Sighting


def wake(session: Sighting, address: str, sentence: str) -> bool:
    if not session.pid or arguments(session.pid)[1:2] == ["run"]:  # That ends with its turn.
        return False
    return send_line(address, session.pid, json.dumps({"session": session.session, "sentence": sentence}))
