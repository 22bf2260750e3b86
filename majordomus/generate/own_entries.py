"""The entries in providers' settings that wire majordomus itself, whatever the policy says."""

from collections.abc import Iterable, Iterator
from typing import Any

from majordomus.generate.artifacts import Entry
from majordomus.providers.parts import OWN_SERVER, Setting
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS


def hook_entries(provider: Provider) -> list[Entry]:
    return _as_entries(provider, provider.hooks.settings) if provider.hooks else []


def own_server(provider: Provider) -> dict[str, Any]:
    return {**provider.servers.write({"command": "majordomus", "args": ["mcp"]}), **provider.servers.own_extras}


def own_server_settings(provider: Provider) -> list[Entry]:
    return _as_entries(provider, provider.servers.own_settings)


def own_entries() -> Iterator[Entry]:
    for provider in PROVIDERS.values():
        yield from hook_entries(provider)
        yield from own_server_settings(provider)
        if not (servers := provider.servers).is_toml:
            yield Entry(servers.file, (servers.key, OWN_SERVER), own_server(provider), provider.json_dialect)


def _as_entries(provider: Provider, settings: Iterable[Setting]) -> list[Entry]:
    return [Entry(one.file, one.keys, one.value, provider.json_dialect, one.item) for one in settings]
