"""The running side of a provider: what its hooks say, what they are told, and which session a caller is in."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from majordomus.processes import Process, ancestors
from majordomus.providers.events import Event, Manners, Origin, Reply

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside

EVENTS = ("start", "prompt", "edit", "compact", "end", "activity")  # One shim each. The last serves many events.

Payload = Mapping[str, Any]


class Agent(Protocol):
    id: str
    program: str
    manners: Manners

    def parse(self, hook: str, payload: Payload) -> Event | None:
        """None for a call that reports nothing. A payload that makes no sense is a Refusal."""

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        """What the hook prints, as JSON."""

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        """The agent's process, if it can be seen, and whether it serves this session alone."""

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        """The session that a command with this environment runs in: '' if unnamed, None if not in this agent."""

    def session_in_call(self, meta: Payload) -> str | None:
        """The session that an MCP call's `_meta` names."""

    def thread_in(self, variables: Mapping[str, str]) -> str:
        """Which of a session's threads runs a command with this environment, or ''. Its own has the session's id."""

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        """The thread that makes an MCP call, and the id that hooks know the call by. Either may be None."""

    def holds_prompt_until_trusted(self, root: str) -> bool:
        """False where a dialog about trusting this folder would lose a first prompt."""

    def address(self, origin: Origin) -> str:
        """What waking this session will take, or ''."""

    def outside(self) -> "Outside":
        """Its transcript readers and the way to wake it. They are imported on demand, to keep hooks fast."""


def calling_process(origin: Origin) -> Process | None:
    """The nearest program above a hook that is not a shell."""
    return next(iter(ancestors(1, origin.parent)), None)
