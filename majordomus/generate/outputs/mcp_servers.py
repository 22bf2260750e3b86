"""MCP servers, ours and the policy's, in each provider's file."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE
from majordomus.generate.artifacts import Artifact, Block, Entry
from majordomus.generate.merge.blocks import own_text
from majordomus.generate.merge.git_conflicts import settle_block
from majordomus.generate.own_entries import own_server, own_server_settings
from majordomus.jsonc import Document
from majordomus.layer.paths import POLICY
from majordomus.layer.policy import Policy
from majordomus.layer.reader import Reader
from majordomus.providers import Provider
from majordomus.providers.base import OWN_SERVER, Server


def server_outputs(reader: Reader, policy: Policy, provider: Provider) -> Iterator[Artifact]:
    servers = {
        name: server.definition()
        for name, server in policy.mcp_servers.items()
        if provider.id in (server.providers or [provider.id])
    }
    entries = {name: _translated(provider, name, server) for name, server in servers.items()}
    if policy.providers[provider.id].mcp:
        entries = {OWN_SERVER: own_server(provider), **entries}
        yield from own_server_settings(provider)
    if not provider.mcp_file.endswith(".toml"):
        for name, entry in entries.items():
            same = functools.partial(means_the_same, provider, servers.get(name))
            yield Entry(provider.mcp_file, (provider.mcp_key, name), entry, provider.json_dialect, "", same)
        return
    theirs = existing_servers(reader, provider) if entries else {}
    for name in entries.keys() & theirs.keys():
        if theirs[name] != entries[name] and not means_the_same(provider, servers.get(name), theirs[name]):
            cause = f"your own server '{name}' differs from the one in {POLICY}"
            raise Refusal(f"{provider.mcp_file}: {cause}; rename or delete one of them")
    if tables := [_table(provider.mcp_key, name, entries[name]) for name in entries if name not in theirs]:
        yield Block(provider.mcp_file, "\n\n".join(tables))


def existing_servers(reader: Reader, provider: Provider) -> dict[str, Any]:
    return servers_in(reader.users_text(provider.mcp_file, MEGABYTE) or "", provider)


def servers_in(text: str, provider: Provider) -> dict[str, Any]:
    """The entries in the text of its file. In TOML, those outside our block."""
    path = provider.mcp_file
    if path.endswith(".toml"):
        _parse_toml(path, settle_block(text, path), "mend the file")
        settings = _parse_toml(path, own_text(text, path), "move that line above our block")
    else:
        settings = Document(text.rstrip() or "{}", path, provider.json_dialect).root.value
    servers = settings.get(provider.mcp_key) if isinstance(settings, dict) else None
    return servers if isinstance(servers, dict) else {}


def means_the_same(provider: Provider, server: Server | None, entry: object) -> bool:
    try:
        return isinstance(entry, dict) and provider.read_server(entry) == server
    except (Refusal, TypeError, AttributeError):
        return False


def check_toml(path: str, content: bytes) -> None:
    _parse_toml(path, content.decode("utf-8-sig"), "write each server as a [mcp_servers.NAME] table")


def _parse_toml(path: str, text: str, remedy: str) -> dict[str, Any]:
    if not text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refusal(f"{path}: nested too deeply; flatten it") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = re.search(r"\d+", place)
        number = line[0] if line else text.count("\n") + 1
        raise Refusal(f"{path}:{number}: not valid TOML: {cause}; {remedy}") from None


def _translated(provider: Provider, name: str, server: Server) -> dict[str, Any]:
    try:
        return provider.server_entry(server)
    except Refusal as cause:
        remedy = "list the providers that can have it under its `providers` key"
        raise Refusal(f"{POLICY}: mcp_servers.{name}: {cause}; {remedy}") from None


def _table(section: str, name: str, entry: dict[str, Any]) -> str:
    return "\n".join([f"[{section}.{_key(name)}]", *(f"{key} = {_toml(value)}" for key, value in entry.items())])


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
