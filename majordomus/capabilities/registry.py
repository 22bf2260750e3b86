"""Every operation, with its effect and the doors that may reach it."""

import functools
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

from majordomus.capabilities.place import Door, Place
from majordomus.errors import Refusal
from majordomus.state.errors import ReadOnlyState

Effect = Literal[
    "read",  # Changes nothing.
    "state",  # Writes to the state database.
    "files",  # Writes to the checkout, or to the person's own settings.
    "network",  # Pushes or fetches.
    "process",  # Starts or stops a program of ours or of the person's.
    "run",  # Runs a command of the repository's.
]
TYPED: tuple[Door, ...] = ("cli",)
ROUTE: tuple[Door, ...] = ("cli", "http")
TOOL: tuple[Door, ...] = ("cli", "http", "mcp")  # Keep these few: their schemas are sent on every turn.
# The modules that have a route or a tool. The server loads no others, which spares it a few megabytes.
SERVED_MODULES = (
    "board",
    "evidence",
    "layer",
    "messages",
    "notes",
    "plan",
    "runs",
    "search",
    "sessions",
    "tasks",
    "worktrees",
)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Call = TypeVar("Call", bound=Place)


class Capability(NamedTuple):
    name: str
    function: Callable[..., Any]
    effect: Effect
    doors: tuple[Door, ...]

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


_DECLARED: dict[str, Capability] = {}


def capability(
    effect: Effect, doors: tuple[Door, ...]
) -> Callable[[Callable[Concatenate[Call, Arguments], Result]], Callable[Concatenate[Call, Arguments], Result]]:
    """Declares a typed function whose first argument says where, and through which door, it is called."""
    if effect not in ("read", "state") and doors != TYPED:
        raise TypeError(f"an operation whose effect is '{effect}' is only for a caller who types it")

    def declare(
        function: Callable[Concatenate[Call, Arguments], Result],
    ) -> Callable[Concatenate[Call, Arguments], Result]:
        name = function.__name__

        @functools.wraps(function)
        def called(call: Call, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
            if call.door not in doors:
                raise Refusal(f"{name} cannot be reached from here; type it as a majordomus command")
            call.prepare(writes=effect != "read")
            try:
                return function(call, *arguments, **options)
            except ReadOnlyState as error:
                if "mcp" in doors:
                    raise ReadOnlyState(error.state_dir, f"the majordomus MCP tool `{name}` does the same") from None
                raise

        _DECLARED[name] = Capability(name, called, effect, doors)
        return called

    return declare


def capabilities(door: Door | None = None) -> list[Capability]:
    """All of them, or those that one door reaches."""
    for module in SERVED_MODULES if door in ("http", "mcp") else _all_modules():
        import_module(f"{__package__}.{module}")
    return sorted((one for one in _DECLARED.values() if door is None or door in one.doors), key=lambda one: one.name)


def _all_modules() -> list[str]:
    files = os.listdir(os.path.dirname(__file__))
    return [file.removesuffix(".py") for file in files if file.endswith(".py") and file != "__init__.py"]
