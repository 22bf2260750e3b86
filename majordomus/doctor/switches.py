"""What an agent's own settings turn off: our hooks, our server, or an instruction file."""

import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.outputs.bootstrap import loaded_files, users_text
from majordomus.guard.overwriting import one_name
from majordomus.layer.policy import Policy
from majordomus.layer.reader import Reader
from majordomus.providers import Agent
from majordomus.text import path_text
from majordomus.views.findings import warning
from majordomus.views.json_types import Finding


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


def unread_instructions(agent: Agent, root: str, policy: Policy) -> Iterator[Finding]:
    """The policy is the team's, and this person's settings may lead the agent to another file."""
    named = policy.providers[agent.id].bootstrap
    if named and agent.instruction_setting and not _reads(agent, root, named):
        remedy, read = f"add it to {agent.instruction_setting}", agent.instruction_files(root)[0]
        if agent.has_fallback_files and os.path.isfile(f"{root}/{read}"):
            remedy = f"it reads {path_text(read)}, so set that as {agent.id}'s `bootstrap` in the policy"
        yield warning("instructions", f"{agent.title} does not read {named}, which has its block; {remedy}")
    hidden = [name for name in agent.fallback_files(root) if _has_users_text(root, name)]
    if (
        hidden
        and not named
        and os.path.isfile(f"{root}/{agent.bootstrap}")
        and not _has_users_text(root, agent.bootstrap)
    ):
        file = path_text(hidden[0])
        remedy = f"if it should read that, set `bootstrap: {file}` for {agent.id} in the policy, and generate"
        yield warning("instructions", f"our {agent.bootstrap} keeps {agent.title} from reading {file}; {remedy}")


def _reads(agent: Agent, root: str, file: str) -> bool:
    reader = Reader(root)
    return one_name(reader.tree, file) in loaded_files(reader, agent, agent.instruction_files(root))


def _has_users_text(root: str, name: str) -> bool:
    return os.path.isfile(f"{root}/{name}") and bool(users_text(Reader(root), name).strip())
