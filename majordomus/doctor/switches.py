"""What an agent's own settings turn off: our hooks, our server, or an instruction file."""

from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.providers import Agent
from majordomus.work.findings import warning
from majordomus.work.shapes import Finding


def hooks_are_off(agent: Agent, root: str, main_root: str) -> Finding | None:
    try:
        obstacle = agent.hooks_obstacle(root, main_root)
    except Refusal as problem:
        return warning("hooks", f"cannot tell whether {agent.title} has our hooks on: {problem}")
    return warning("hooks", f"{agent.title} skips our hooks: {obstacle}") if obstacle else None


def missing_trust(agent: Agent, root: str, main_root: str) -> Finding | None:
    try:
        gap = agent.trust_gap(root, main_root)
    except Refusal as problem:
        gap = f"cannot tell whether {agent.title} trusts this folder: {problem}"
    return warning("trust", gap) if gap else None


def server_is_off(agent: Agent, root: str, main_root: str) -> Iterator[Finding]:
    try:
        if obstacle := agent.server_obstacle(root, main_root):
            yield warning("mcp", f"{agent.title} does not start our MCP server: {obstacle}")
    except Refusal as problem:
        yield warning("mcp", f"cannot tell whether {agent.title} starts our MCP server: {problem}")
