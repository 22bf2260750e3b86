"""The coding tools that we wire: `registry.py` lists them all, with their files.

Those whose hooks call us are also agents. Every hook, the relay and the wrapper load these, and need no file format.
"""

from majordomus.providers.agent import Agent
from majordomus.providers.claude_code.agent import ClaudeCode
from majordomus.providers.codex.agent import Codex
from majordomus.providers.copilot.agent import Copilot
from majordomus.providers.cursor.agent import Cursor
from majordomus.providers.gemini.agent import Gemini
from majordomus.providers.opencode.agent import OpenCode

__all__ = ["AGENTS", "DEFAULT_PROVIDERS", "Agent"]

_AGENTS: tuple[Agent, ...] = (ClaudeCode(), Codex(), Gemini(), Cursor(), Copilot(), OpenCode())
AGENTS = {agent.id: agent for agent in _AGENTS}
DEFAULT_PROVIDERS = (ClaudeCode.id, Codex.id, Gemini.id)
