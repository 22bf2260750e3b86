"""The registry of providers. A new one is a module here and a line below."""

from majordomus.providers.agent import Agent
from majordomus.providers.base import Provider
from majordomus.providers.claude_code import ClaudeCode
from majordomus.providers.codex import Codex
from majordomus.providers.copilot import Copilot
from majordomus.providers.cursor import Cursor
from majordomus.providers.gemini import Gemini

__all__ = ["AGENTS", "PROVIDERS", "Agent", "Provider"]

PROVIDERS: dict[str, Provider] = {
    provider.id: provider
    for provider in (
        ClaudeCode(),
        Codex(),
        Gemini(),
        Cursor(),
        Copilot(),
    )
}
AGENTS: dict[str, Agent] = {name: agent for name, agent in PROVIDERS.items() if isinstance(agent, Agent)}
