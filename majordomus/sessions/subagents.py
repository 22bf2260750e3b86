"""Telling a session's subagents from the session itself."""

from majordomus.providers.events import ToolCall


def mentions(tool: ToolCall) -> str:
    """Which of our own commands or tools it names."""
    return tool.text if tool.kind == "ours" else ""
