"""`capture session`: read the payload, act on it, reply. Whatever happens, the session is not harmed."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` builds three enums first: 0.1 P.
import json
import os
import sys

from majordomus.capabilities.hooks import session_event
from majordomus.capabilities.place import Place
from majordomus.errors import Refusal
from majordomus.files import MEGABYTE
from majordomus.git.checkout import enclosing_checkout
from majordomus.layer.paths import is_supervised
from majordomus.providers import AGENTS
from majordomus.providers.agent import PROBE
from majordomus.providers.events import Origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from majordomus.git.checkout import Checkout

MOST_PAYLOAD = 64 * MEGABYTE
_SECONDS, _END_SECONDS = 8, 2.7  # Inside the providers' limits: 10 s, and 3 s for Codex's end event.


class OutOfTime(Exception):
    """Neither a Refusal nor an OSError, which the work below may catch and carry on from."""


def capture(provider: str, event: Any) -> None:
    checkout = None
    seconds = _END_SECONDS if event == "end" else _SECONDS
    _signal.signal(_signal.SIGALRM, _out_of_time)
    _signal.setitimer(_signal.ITIMER_REAL, seconds)
    try:
        payload = _read_payload()
        if PROBE in payload:
            print(json.dumps({PROBE: f"{provider} {event}"}))
            return
        agent = AGENTS[provider]
        if not (parsed := agent.parse(event, payload)):
            return
        # An agent that has stepped into a submodule, or out of the repository, still belongs to its own.
        if checkout := (by_payload := _supervised(parsed.folder)) or _supervised("."):
            origin = Origin(os.getppid(), os.getcwd(), os.environ)
            call_id = os.urandom(8).hex()
            reply = session_event(
                Place(checkout.root, "hook"),
                agent,
                parsed,
                origin,
                call_id=call_id,
                patience=seconds * 0.7,
                strayed=not by_payload,
            )
            if worded := agent.reply(parsed, reply):
                print(json.dumps(worded), flush=True)
    except Exception as error:
        from majordomus.state.faults import log_fault

        if checkout := checkout or _supervised("."):
            log_fault(checkout.state_dir, f"{provider} {event} hook", error)
    finally:
        _signal.setitimer(_signal.ITIMER_REAL, 0)


def _read_payload() -> dict[str, Any]:
    content = sys.stdin.buffer.read(MOST_PAYLOAD + 1)
    if len(content) > MOST_PAYLOAD:
        raise Refusal("the payload is larger than the limit of 64 MB")
    try:
        payload = json.loads(content)
    except (ValueError, RecursionError):
        payload = None  # The parser's message could quote the prompt.
    if not isinstance(payload, dict):
        raise Refusal("the payload is not a JSON object")
    return payload


def _supervised(folder: str) -> Checkout | None:
    try:
        checkout = enclosing_checkout(os.path.abspath(folder))
    except (OSError, ValueError):
        return None
    return checkout if checkout and is_supervised(checkout.root) else None


def _out_of_time(*_: object) -> None:
    raise OutOfTime("ran out of time")
