"""From a hook's payload to its reply. The server and the hook's own process both answer with `answer`."""

import json
import os
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from majordomus.capabilities.place import Place
from majordomus.channel import MOST_PAYLOAD
from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout, enclosing_checkout
from majordomus.layer.paths import is_supervised
from majordomus.on_behalf import on_behalf_of
from majordomus.providers import AGENTS
from majordomus.providers.agent import EVENTS
from majordomus.providers.callers import who_calls
from majordomus.providers.events import Event, Origin

_PATIENCE_SHARE = 0.7  # Of the time that is left, for waiting on the database's lock.


class HookCall(NamedTuple):
    """One run of a hook. `parent`, `folder` and `variables` are its process's; `deadline` is on `time.monotonic`."""

    provider: str
    event: str
    payload: bytes
    call_id: str
    parent: int
    folder: str
    variables: Mapping[str, str]
    deadline: float


def answer(call: HookCall, look_later: Callable[[Place], None], only_for: str | None = None) -> str | None:
    """What the hook prints, which may be nothing.

    None if there is no such hook, or if the call is not for the repository whose state folder is `only_for`.
    `look_later` is told of a place where `afterwards.py` has work to do, once the hook has its reply.
    """
    if call.provider not in AGENTS or call.event not in EVENTS:
        return None
    origin = Origin(call.parent, call.folder, call.variables)
    agent, payload = who_calls(call.provider, _parse(call.payload), origin)
    if not (event := agent.parse(call.event, payload)):
        return ""
    event = _with_absolute_paths(event, call.folder)
    # An agent that has stepped into a submodule, or out of the repository, still belongs to its own.
    by_payload = supervised_checkout(event.folder)
    if not (checkout := by_payload or supervised_checkout(call.folder)):
        return ""
    if only_for not in (None, checkout.state_dir):
        return None
    # Loaded late: an unsupervised folder does not need the database.
    from majordomus.capabilities.hooks import session_event

    place = Place(checkout.root, "hook")
    place.checkout = checkout
    patience = (call.deadline - time.monotonic()) * _PATIENCE_SHARE
    with on_behalf_of(call.variables, call.deadline):
        reply = session_event(
            place,
            agent,
            event,
            origin,
            call_id=call.call_id,
            wired_for=call.provider,
            patience=patience,
            strayed=not by_payload,
            look_later=look_later,
        )
    worded = agent.reply(event, reply)
    return json.dumps(worded) if worded else ""


def supervised_checkout(folder: str) -> Checkout | None:
    try:
        checkout = enclosing_checkout(folder)
    except (OSError, ValueError):
        return None
    return checkout if checkout and is_supervised(checkout.root) else None


def _parse(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_PAYLOAD:
        raise Refusal("the payload is larger than the limit of 64 MB")
    try:
        payload = json.loads(content)
    except (ValueError, RecursionError):
        payload = None  # The parser's message could quote the prompt.
    if not isinstance(payload, dict):
        raise Refusal("the payload is not a JSON object")
    return payload


def _with_absolute_paths(event: Event, folder: str) -> Event:
    """A relative path starts at the hook's folder, which is not the server's."""
    edits = tuple(edit._replace(path=os.path.join(folder, edit.path)) for edit in event.edits)
    return event._replace(folder=os.path.join(folder, event.folder), edits=edits)
