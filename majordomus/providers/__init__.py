"""The coding tools that we wire: `registry.py` lists them all, with their files.

Those whose hooks call us are also agents. Hooks, the relay and the wrapper use these, and need no file format.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module

from majordomus.providers.agent import Agent

__all__ = ["AGENTS", "DEFAULT_PROVIDERS", "Agent"]

_FOLDERS = {
    "claude-code": "claude_code",
    "codex": "codex",
    "gemini": "gemini",
    "cursor": "cursor",
    "copilot": "copilot",
    "opencode": "opencode",
}
DEFAULT_PROVIDERS = ("claude-code", "codex", "gemini")


class _Agents(Mapping[str, Agent]):
    """By id. Each is loaded when it is first asked for, since a hook waits for every import and needs only its own."""

    def __getitem__(self, name: str) -> Agent:
        agent: Agent = import_module(f"{__name__}.{_FOLDERS[name]}.agent").AGENT
        return agent

    def __contains__(self, name: object) -> bool:
        return name in _FOLDERS

    def __iter__(self) -> Iterator[str]:
        return iter(_FOLDERS)

    def __len__(self) -> int:
        return len(_FOLDERS)


AGENTS = _Agents()
