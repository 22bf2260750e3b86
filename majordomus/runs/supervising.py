"""Seeing a command to its end: by itself, at its time limit, or on request."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from majordomus.runs.process_group import GRACE_SECONDS, ProcessGroup
from majordomus.runs.relaying import Relay

Stop = Literal["cancelled", "timed out"]

_STEP_SECONDS = 0.05
_LINGER_SECONDS = 0.5  # For a child such as `tee` to pass on the last of the output.
_LAST_READS = 32  # More than a pipe holds. A daemon that has left the group may write for ever.


def supervise(group: ProcessGroup, relay: Relay, must_stop: Callable[[], Stop | None]) -> int | Stop:
    """The exit code, or why it was stopped."""
    while (ending := _ending(group, must_stop)) is None:
        relay.step(_STEP_SECONDS)
    if isinstance(ending, int):
        _relay_until(relay, lambda: relay.has_ended, _LINGER_SECONDS)
    group.send(signal.SIGTERM)
    _relay_until(relay, group.is_empty, GRACE_SECONDS)
    group.send(signal.SIGKILL)
    _drain(relay, must_stop)
    return ending


@contextmanager
def signals_put_off() -> Iterator[list[int]]:
    """Collect the signals that would end this process. The first takes its usual effect after the block."""
    received: list[int] = []
    usual = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
                usual[number] = signal.signal(number, lambda one, _: received.append(one))
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def _ending(group: ProcessGroup, must_stop: Callable[[], Stop | None]) -> int | Stop | None:
    code = group.exit_code()
    return must_stop() if code is None else code


def _relay_until(relay: Relay, is_done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        relay.step(_STEP_SECONDS)


def _drain(relay: Relay, must_stop: Callable[[], Stop | None]) -> None:
    for _ in range(_LAST_READS):
        while relay.is_waiting_for_the_reader:
            relay.step(_STEP_SECONDS)
            if must_stop():
                relay.give_up_if_unread()
        if not relay.step(0):
            return
