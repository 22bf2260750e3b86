"""The entries in providers' settings that wire majordomus itself, whatever the policy says."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from majordomus.generate.artifacts import Entry
from majordomus.generate.slots import Slot
from majordomus.providers.parts import OWN_SERVER, Setting
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS

_SHIM_NAME = re.compile(r"majordomus-[\w-]+")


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
        for form in (provider.servers, *provider.servers.for_cli):
            if not form.is_toml:
                entry = own_server(provider._replace(servers=form))
                yield Entry(form.file, Slot((form.key, OWN_SERVER)), entry, provider.json_dialect)


def server_switches() -> list[Setting]:
    """The lists in which we may switch off one of the policy's servers."""
    return [one.servers.switch_off("") for one in PROVIDERS.values() if one.servers.switch_off]


def is_wiring(slot: Slot) -> bool:
    """Whether the slot is one of our own entries. A hook of ours for any event counts, as releases differ."""
    slots = _own_slots()
    if _SHIM_NAME.fullmatch(slot.item):
        return any(_SHIM_NAME.fullmatch(own.item) and own.keys[:-1] == slot.keys[:-1] for own in slots)
    return slot in slots


@functools.cache
def _own_slots() -> set[Slot]:
    return {entry.slot for entry in own_entries()}


def _as_entries(provider: Provider, settings: Iterable[Setting]) -> list[Entry]:
    return [_as_entry(provider, one) for one in settings]


def _as_entry(provider: Provider, one: Setting) -> Entry:
    will_do = (lambda found: True) if one.is_default else None
    return Entry(one.file, Slot(one.keys, one.item), one.value, provider.json_dialect, is_equivalent=will_do)
