"""Drive the real coding agents against a scripted model. Run under `bash test/isolate.sh`."""

from .claude_code import ClaudeCode
from .codex import Codex
from .copilot import Copilot
from .gemini import Gemini
from .isolation import is_isolated
from .opencode import OpenCode
from .waiting import wait_until

AGENTS = {agent.name: agent for agent in (ClaudeCode, Codex, Gemini, Copilot, OpenCode)}

__all__ = ["AGENTS", "is_isolated", "wait_until"]
