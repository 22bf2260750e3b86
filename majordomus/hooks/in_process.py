"""Answering a hook in its own process, when no server has."""

from contextlib import suppress
from typing import Any

from majordomus.capabilities.place import Place
from majordomus.daemon.lease import is_locked
from majordomus.errors import Refusal
from majordomus.hooks.answering import HookCall, answer, supervised_checkout
from majordomus.state.faults import log_fault


def answer_here(call: dict[str, Any]) -> str | None:
    if (checkout := supervised_checkout(".")) and is_locked(checkout.state_dir):
        from majordomus.daemon.launch import end_if_stopped  # Loaded late: not needed where no server runs.

        with suppress(Refusal):  # A suspended server, even of another version, may hold the database's lock.
            end_if_stopped(checkout.state_dir)
    places: list[Place] = []
    reply = answer(HookCall(**call), places.append)
    for place in places:
        from majordomus.hooks.afterwards import look_in_a_child  # It loads the state.

        with suppress(OSError):  # The reply matters more, and whoever next reads the state will look.
            look_in_a_child(place)
    return reply


def log_failure(provider: str, event: str, error: Exception) -> None:
    if checkout := supervised_checkout("."):
        log_fault(checkout.state_dir, f"{provider} {event} hook", error)
