"""Declaring a capability: a typed function whose first argument is the call, and its effect."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, ParamSpec, TypeVar

from majordomus.state.database import ReadOnlyState

Effect = Literal["read", "state", "repository"]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Capability:
    name: str
    function: Callable[..., Any]
    effect: Effect
    is_tool: bool

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


_DECLARED: dict[str, Capability] = {}


def capability(
    effect: Effect, *, tool: bool = False
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """With `tool`, it is an MCP tool too. Keep those few: their schemas are sent on every turn."""

    def declare(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @functools.wraps(function)
        def called(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            try:
                return function(*arguments, **options)
            except ReadOnlyState as error:
                remedy = f"the majordomus MCP tool `{function.__name__}` does the same"
                raise ReadOnlyState(error.state_dir, remedy) if tool else error from None

        _DECLARED[function.__name__] = Capability(function.__name__, called, effect, tool)
        return called

    return declare


def capabilities() -> list[Capability]:
    for module in ("together", "memory", "layer"):
        import_module(f"majordomus.capabilities.{module}")
    return sorted(_DECLARED.values(), key=lambda declared: declared.name)
