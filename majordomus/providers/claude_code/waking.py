"""Waking an idle Claude Code through its inbox socket."""

import json

from majordomus.providers.formats.inbox_socket import send_line
from majordomus.providers.outside import Sighting


def wake(session: Sighting, address: str, sentence: str) -> bool:
    prompt = {"type": "user", "message": {"role": "user", "content": sentence}}
    return send_line(address, session.pid, json.dumps(prompt))
