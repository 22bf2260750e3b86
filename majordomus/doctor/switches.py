"""What an agent's own settings turn off: our hooks, our server, or an instruction file."""

import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.outputs.bootstrap import users_text
from majordomus.guard.overwriting import one_name
from majordomus.layer.policy import Policy
from majordomus.layer.reader import Reader
from majordomus.loads.imports import loaded_files
from majordomus.providers.provider import Provider
from majordomus.text import path_text
from majordomus.views.findings import warning
from majordomus.views.json_types import Finding


def hooks_are_off(provider: Provider, root: str, main_root: str) -> Finding | None:
    try:
        obstacle = provider.switches(root, main_root).hooks_obstacle() if provider.switches else None
    except Refusal as problem:
        return warning("hooks", f"cannot tell whether {provider.title} has our hooks on: {problem}")
    return warning("hooks", f"{provider.title} skips our hooks: {obstacle}") if obstacle else None


def missing_trust(provider: Provider, root: str, main_root: str) -> Finding | None:
    try:
        gap = provider.switches(root, main_root).trust_gap() if provider.switches else None
    except Refusal as problem:
        gap = f"cannot tell whether {provider.title} trusts this folder: {problem}"
    return warning("trust", gap) if gap else None


def server_is_off(provider: Provider, root: str, main_root: str) -> Iterator[Finding]:
    try:
        if provider.switches and (obstacle := provider.switches(root, main_root).server_obstacle()):
            yield warning("mcp", f"{provider.title} does not start our MCP server: {obstacle}")
    except Refusal as problem:
        yield warning("mcp", f"cannot tell whether {provider.title} starts our MCP server: {problem}")


def unread_instructions(provider: Provider, root: str, policy: Policy) -> Iterator[Finding]:
    """The policy is the team's, and this person's settings may lead the agent to another file."""
    instructions = provider.instructions
    named = policy.providers[provider.id].bootstrap
    if named and instructions.setting and not _reads(provider, root, named):
        remedy = f"add it to {instructions.setting}"
        read = instructions.loaded(root, personal=True)[0]
        if instructions.fallbacks and os.path.isfile(f"{root}/{read}"):
            remedy = f"it reads {path_text(read)}, so set that as {provider.id}'s `bootstrap` in the policy"
        yield warning("instructions", f"{provider.title} does not read {named}, which has its block; {remedy}")
    fallbacks = instructions.fallbacks(root, personal=True) if instructions.fallbacks else []
    hidden = [name for name in fallbacks if _has_users_text(root, name)]
    usual = instructions.file
    if hidden and not named and os.path.isfile(f"{root}/{usual}") and not _has_users_text(root, usual):
        file = path_text(hidden[0])
        remedy = f"if it should read that, set `bootstrap: {file}` for {provider.id} in the policy, and generate"
        yield warning("instructions", f"our {usual} keeps {provider.title} from reading {file}; {remedy}")


def _reads(provider: Provider, root: str, file: str) -> bool:
    reader = Reader(root)
    loaded = loaded_files(reader, provider, provider.instructions.loaded(root, personal=True))
    return one_name(reader.tree, file) in loaded


def _has_users_text(root: str, name: str) -> bool:
    return os.path.isfile(f"{root}/{name}") and bool(users_text(Reader(root), name).strip())
