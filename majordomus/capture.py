"""`capture session`: pass the payload to the server, or else answer it here. The session is never harmed.

An agent waits for this at every step. So this module, `client` and `channel` import only what is built into Python,
and the rest is loaded when no server answers.
"""

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which takes longer than the server's answer.
import os
import sys
import time

from majordomus.channel import MOST_PAYLOAD, PROBE, probe_reply
from majordomus.hooks.client import ask_server

_SECONDS, _END_SECONDS = 8, 2.7  # Inside the providers' limits: 10 s, and 3 s for Codex's end event.


def capture(provider: str, event: str) -> bool:
    """False if there is no such provider or event."""
    seconds = _END_SECONDS if event == "end" else _SECONDS
    deadline = time.monotonic() + seconds
    _signal.signal(_signal.SIGALRM, _out_of_time)
    _signal.setitimer(_signal.ITIMER_REAL, seconds)
    try:
        try:
            reply = _reply(provider, event, deadline)
        finally:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
    except Exception as error:
        from majordomus.hooks.in_process import log_failure

        log_failure(provider, event, error)
        return True
    if reply:
        print(reply, flush=True)
    return reply is not None


def _reply(provider: str, event: str, deadline: float) -> str | None:
    payload = sys.stdin.buffer.read(MOST_PAYLOAD + 1)
    if payload == PROBE.encode():
        return probe_reply(provider, event)
    call = {  # The fields of `answering.HookCall`.
        "provider": provider,
        "event": event,
        "payload": payload,
        "call_id": os.urandom(8).hex(),
        "parent": os.getppid(),
        "folder": os.getcwd(),
        "variables": dict(os.environ),
        "deadline": deadline,
    }
    if (reply := ask_server(call, deadline)) is not None:
        return reply
    from majordomus.hooks.in_process import answer_here

    return answer_here(call)


def _out_of_time(*_: object) -> None:
    from majordomus.errors import OutOfTime

    raise OutOfTime
