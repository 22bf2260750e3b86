"""Answering a hook in its own process, when no server has."""

from contextlib import suppress
from typing import Any

from majordomus.daemon.lease import is_locked
from majordomus.errors import Refusal
from majordomus.hooks.answering import HookCall, answer, supervised_checkout
from majordomus.state.faults import log_fault


def answer_here(call: dict[str, Any]) -> str | None:
    if (checkout := supervised_checkout(".")) and is_locked(checkout.state_dir):
        from majordomus.daemon.launch import end_if_stopped  # A whole subsystem, idle where no server runs.

        with suppress(Refusal):  # One that we could not ask, as of another version, may hold the database's lock too.
            end_if_stopped(checkout.state_dir)
    return answer(HookCall(**call))


def log_failure(provider: str, event: str, error: Exception) -> None:
    if checkout := supervised_checkout("."):
        log_fault(checkout.state_dir, f"{provider} {event} hook", error)
