"""Which agent has run a hook. Copilot CLI and Cursor also run those in Claude Code's settings."""

from typing import Protocol

from majordomus.providers import AGENTS
from majordomus.providers.agent import Agent, Payload
from majordomus.providers.claude_code.agent import ClaudeCode
from majordomus.providers.copilot.agent import Copilot
from majordomus.providers.cursor.agent import Cursor
from majordomus.providers.events import Origin


class _Borrower(Agent, Protocol):
    def claim(self, payload: Payload, origin: Origin) -> Payload | None:
        """The payload, with what its origin adds to it, if this agent has sent it.

        Variables alone prove nothing: an agent that is started inside another inherits them.
        """


_BORROWERS: tuple[_Borrower, ...] = (Cursor(), Copilot())


def who_calls(wired_for: str, payload: Payload, origin: Origin) -> tuple[Agent, Payload]:
    for agent in _BORROWERS:
        if wired_for in (agent.id, ClaudeCode.id) and (claimed := agent.claim(payload, origin)):
            return agent, claimed
    return AGENTS[wired_for], payload
