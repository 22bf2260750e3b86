"""Working for another process, as the server does: with that caller's variables, and within its time."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_NEVER = float("inf")
_variables: ContextVar[Mapping[str, str]] = ContextVar("variables", default=os.environ)
_deadline: ContextVar[float] = ContextVar("deadline", default=_NEVER)


@contextmanager
def on_behalf_of(variables: Mapping[str, str], deadline: float = _NEVER) -> Iterator[None]:
    """Applies only to the current thread or asyncio task. `deadline` is a reading of `time.monotonic`."""
    earlier_variables, earlier_deadline = _variables.set(variables), _deadline.set(deadline)
    try:
        yield
    finally:
        _variables.reset(earlier_variables)
        _deadline.reset(earlier_deadline)


def callers_variables() -> Mapping[str, str]:
    """The environment for a program that we start."""
    return _variables.get()


def callers_deadline() -> float:
    return _deadline.get()
