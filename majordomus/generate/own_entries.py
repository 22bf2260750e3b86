"""The entries in providers' settings that wire majordomus itself, whatever the policy says."""

import os
from collections.abc import Iterator
from typing import Any

from majordomus.generate.artifacts import Entry
from majordomus.providers import AGENTS, PROVIDERS, Agent, Provider
from majordomus.providers.base import OWN_SERVER


def hook_entries(agent: Agent) -> Iterator[Entry]:
    for event, name, group in agent.hook_groups():
        yield Entry(agent.hooks_file, ("hooks", name), group, agent.json_dialect, os.path.basename(agent.shim(event)))


def own_server(provider: Provider) -> dict[str, Any]:
    return {**provider.server_entry({"command": "majordomus", "args": ["mcp"]}), **provider.own_server_extras}


def own_server_settings(provider: Provider) -> Iterator[Entry]:
    for path, keys, item in provider.own_server_settings:
        yield Entry(path, keys, item, provider.json_dialect, item)


def own_entries() -> Iterator[Entry]:
    for agent in AGENTS.values():
        yield from hook_entries(agent)
    for provider in PROVIDERS.values():
        yield from own_server_settings(provider)
        if provider.mcp_file.endswith(".json"):
            yield Entry(provider.mcp_file, (provider.mcp_key, OWN_SERVER), own_server(provider), provider.json_dialect)
