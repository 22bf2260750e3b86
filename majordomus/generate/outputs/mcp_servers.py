"""MCP servers, ours and the policy's, in each provider's file."""

import functools
from collections.abc import Iterator
from typing import Any

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE
from majordomus.generate.artifacts import Artifact, Block, Entry
from majordomus.generate.merge.blocks import own_text
from majordomus.generate.merge.git_conflicts import settle_block
from majordomus.generate.own_entries import own_server, own_server_settings
from majordomus.generate.slots import Slot
from majordomus.generate.toml import parse_toml, toml_table
from majordomus.jsonc.document import Document
from majordomus.layer.audience import is_for
from majordomus.layer.paths import POLICY
from majordomus.layer.policy import Policy
from majordomus.layer.reader import Reader
from majordomus.providers.formats.mcp_extras import extras
from majordomus.providers.parts import OWN_SERVER, Server, Servers
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS


def server_outputs(reader: Reader, policy: Policy, provider: Provider) -> Iterator[Artifact]:
    yield from _in_its_file(reader, policy, provider)
    if form := _form_for_cli(reader, policy, provider):
        yield from _in_its_file(reader, policy, provider._replace(servers=form))
    yield from _switched_off(reader, policy, provider)


def _switched_off(reader: Reader, policy: Policy, provider: Provider) -> Iterator[Entry]:
    """Settings that switch off the servers not meant for this provider, in another provider's file that it reads."""
    if not (switch_off := provider.servers.switch_off):
        return
    files = {form.file for form in provider.servers.for_cli}
    owners = {name for name in policy.providers if PROVIDERS[name].servers.file in files}
    for name, server in policy.mcp_servers.items():
        if provider.id in server.providers or not owners.intersection(server.providers):
            continue
        # Where it could not be listed, leaving it out was nobody's choice, and it may rely on the shared entry.
        if can_have(provider, name, server.definition(), _shared_servers(reader, provider)):
            setting = switch_off(name)
            yield Entry(setting.file, Slot(setting.keys, setting.item), setting.value, provider.json_dialect)


def _form_for_cli(reader: Reader, policy: Policy, provider: Provider) -> Servers | None:
    """The servers file to write for the provider's CLI, or None if it reads one that we write for another provider.

    Only a file that git tracks counts as present, since an untracked one is missing from other clones.
    """
    written = {
        PROVIDERS[name].servers.file
        for name, options in policy.providers.items()
        if options.mcp or any(is_for(server.providers, name) for server in policy.mcp_servers.values())
    }
    forms = provider.servers.for_cli
    for form in forms:
        if form.file in written:
            return None
        if form is forms[-1] or reader.tree.tracked(form.file):
            return form
    return None


def _in_its_file(reader: Reader, policy: Policy, provider: Provider) -> Iterator[Artifact]:
    servers = {
        name: server.definition()
        for name, server in policy.mcp_servers.items()
        if is_for(server.providers, provider.id)
    }
    entries = {name: _translated(provider, name, server) for name, server in servers.items()}
    if policy.providers[provider.id].mcp:
        entries = {OWN_SERVER: own_server(provider), **entries}
        yield from own_server_settings(provider)
    form = provider.servers
    if not form.is_toml:
        present = _readable_servers(reader, provider) if servers else {}
        for file in form.merged_files if servers else ():
            merged = with_file(provider, file)
            # An entry there may be only a switch, or a time-out, for the server that we write.
            theirs = {name: one for name, one in _shared_servers(reader, merged).items() if one != extras(one)}
            entries = _not_yet_in(theirs, merged, entries, servers)
        for name, entry in entries.items():
            same = functools.partial(means_the_same, provider, servers.get(name))
            kept = extras(present.get(name)) if name in servers else {}  # A limit outlives a change in the policy.
            yield Entry(form.file, Slot((form.key, name)), entry | kept, provider.json_dialect, is_equivalent=same)
        return
    entries = _not_yet_in(existing_servers(reader, provider) if entries else {}, provider, entries, servers)
    if tables := [toml_table(form.key, name, entry) for name, entry in entries.items()]:
        yield Block(form.file, "\n\n".join(tables), check=functools.partial(_check_toml, form.key))


def _not_yet_in(
    theirs: dict[str, Any], provider: Provider, entries: dict[str, Any], servers: dict[str, Server]
) -> dict[str, Any]:
    for name in entries.keys() & theirs.keys():
        if theirs[name] != entries[name] and not means_the_same(provider, servers.get(name), theirs[name]):
            cause = f"your own server '{name}' differs from the one in {POLICY}"
            raise Refusal(f"{provider.servers.file}: {cause}; rename or delete one of them")
    return {name: entry for name, entry in entries.items() if name not in theirs}


def with_file(provider: Provider, file: str) -> Provider:
    return provider._replace(servers=provider.servers._replace(file=file))


def can_have(provider: Provider, name: str, server: Server, entries: dict[str, Any]) -> bool:
    """Whether the provider can express the server, and `entries` has no clash: same name or same server, not both."""
    try:
        provider.servers.write(server)
    except Refusal:
        return False
    if name in entries:
        return means_the_same(provider, server, entries[name])
    return not any(means_the_same(provider, server, entry) for entry in entries.values())


def _shared_servers(reader: Reader, provider: Provider) -> dict[str, Any]:
    """The servers in the provider's file. A private file counts as empty, so that all clones generate the same."""
    entries = _readable_servers(reader, provider)
    return entries if entries and reader.is_shareable(reader.tree.resolve(provider.servers.file)) else {}


def _readable_servers(reader: Reader, provider: Provider) -> dict[str, Any]:
    try:
        return existing_servers(reader, provider)
    except Refusal:  # Planning reports a broken file, if it is one that we write.
        return {}


def existing_servers(reader: Reader, provider: Provider) -> dict[str, Any]:
    return servers_in(reader.users_text(provider.servers.file, MEGABYTE) or "", provider)


def servers_in(text: str, provider: Provider) -> dict[str, Any]:
    """The entries in the text of its file. In TOML, those outside our block."""
    path = provider.servers.file
    if provider.servers.is_toml:
        parse_toml(path, settle_block(text, path), "mend the file")
        settings = parse_toml(path, own_text(text, path), "move that line above our block")
    else:
        settings = Document(text.rstrip() or "{}", path, provider.json_dialect).root.value
    servers = settings.get(provider.servers.key) if isinstance(settings, dict) else None
    return servers if isinstance(servers, dict) else {}


def means_the_same(provider: Provider, server: Server | None, entry: object) -> bool:
    try:
        return isinstance(entry, dict) and provider.servers.read(entry) == server
    except (Refusal, TypeError, AttributeError):
        return False


def _check_toml(key: str, path: str, content: bytes) -> None:
    parse_toml(path, content.decode("utf-8-sig"), f"write each server as a [{key}.NAME] table")


def _translated(provider: Provider, name: str, server: Server) -> dict[str, Any]:
    try:
        return provider.servers.write(server)
    except Refusal as cause:
        remedy = "list the providers that can have it under its `providers` key"
        raise Refusal(f"{POLICY}: mcp_servers.{name}: {cause}; {remedy}") from None
