"""Which agent has run a hook. Copilot CLI and Cursor also run those in Claude Code's settings."""

from majordomus.providers import AGENTS
from majordomus.providers.agent import Agent, Payload
from majordomus.providers.events import Origin


def who_calls(wired_for: str, payload: Payload, origin: Origin) -> tuple[Agent, Payload]:
    """Variables alone prove nothing: an agent that is started inside another inherits them."""
    if wired_for in ("cursor", "claude-code") and "cursor_version" in payload:
        return AGENTS["cursor"], payload
    if wired_for in ("copilot", "claude-code") and "timestamp" in payload:
        from majordomus.providers.copilot.agent import claim  # Claude Code's own calls do without it.

        if claimed := claim(payload, origin):
            return AGENTS["copilot"], claimed
    return AGENTS[wired_for], payload
