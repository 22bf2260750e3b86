"""Importing MCP servers into the policy. A value that could be a secret is never copied, nor printed."""

import json
from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from majordomus.credentials import credential_in_server
from majordomus.errors import Refusal
from majordomus.files import clean, decode, read_bytes
from majordomus.generate.digests import value_digest
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.outputs.mcp_servers import existing_servers, means_the_same, servers_in
from majordomus.generate.slots import Slot
from majordomus.guard.copying import private
from majordomus.layer.documents import Document
from majordomus.layer.paths import POLICY
from majordomus.layer.policy import McpServer, Name, parse_policy
from majordomus.providers.parts import OWN_SERVER, Server
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.text import one_line


def import_servers(intake: Intake) -> None:
    entries = {provider.id: _entries(intake, provider) for provider in PROVIDERS.values()}
    in_policy = intake.layer.policy.mcp_servers
    held = {name: server.definition() for name, server in in_policy.items()}
    for provider in PROVIDERS.values():
        if entries[provider.id]:
            _take_in(intake, provider, entries[provider.id], held)
    new = {name: server for name, server in held.items() if name not in in_policy}
    for name, server in new.items():
        able = [one.id for one in PROVIDERS.values() if _can_have(one, server, entries[one.id].get(name))]
        if len(able) < len(PROVIDERS):
            server["providers"] = able
    if new:
        text = _with_servers(
            decode(intake.files.get(POLICY) or read_bytes(f"{intake.root}/{POLICY}") or b"", POLICY), new
        )
        intake.files[POLICY] = text.encode()
        intake.layer = replace(intake.layer, policy=parse_policy(text))


def _take_in(intake: Intake, provider: Provider, entries: dict[str, Any], held: dict[str, Server]) -> None:
    """Add the user's servers in this provider's file to `held`, and report on each."""
    file = provider.servers.file
    path = intake.reader.tree.resolve(file)
    theirs = [name for name in entries if name != OWN_SERVER and not _is_ours(intake, provider, path, name)]
    if reasons := private(intake.reader.tree, [path]):  # Not even its servers' names are shown.
        if theirs:
            intake.leave(file, f"{reasons[path]}, so it may be private", may_block=False)
        return
    committed = _committed(intake, provider, path)
    for name in theirs:
        entry, source, known = entries[name], f"{file}: {one_line(name)}", name in held
        try:
            server = _carriable(provider, name, entry)
            # A server that git holds already is shared, so there is no need to guess whether it has a secret.
            if committed.get(name) != entry and (place := credential_in_server(server)):
                remedy = "write it as ${NAME}, or commit it if it is none, and import again"
                raise Refusal(f"{one_line(place)} may be a literal secret; {remedy}")
            if held.setdefault(name, server) != server:
                raise Refusal("differs from the server of that name in the policy")
        except Refusal as reason:
            intake.reports.append(Report(source, "left", str(reason)))
            continue
        intake.reports.append(Report(source, "merged" if known else "copied", POLICY))
        if provider.id in intake.layer.policy.providers and not path.endswith(".toml"):
            slot = _slot_text(provider, name)
            intake.lines |= {("entry", path, slot, value_digest(entry)), ("adopted", path, slot)}


def _entries(intake: Intake, provider: Provider) -> dict[str, Any]:
    try:
        return existing_servers(intake.reader, provider)
    except Refusal as reason:
        intake.leave(provider.servers.file, reason, may_block=False)
        return {}


def _slot_text(provider: Provider, name: str) -> str:
    return str(Slot((provider.servers.key, name)))


def _is_ours(intake: Intake, provider: Provider, path: str, name: str) -> bool:
    return any(line[2] == _slot_text(provider, name) for line in intake.ours.about(path, "entry"))


def _committed(intake: Intake, provider: Provider, path: str) -> dict[str, Any]:
    content = intake.reader.tree.committed_content(path) or b""
    try:
        return servers_in(clean(decode(content, path)), provider)
    except Refusal:
        return {}


def _carriable(provider: Provider, name: str, entry: Any) -> Server:
    try:
        msgspec.convert(name, Name)
        server = provider.servers.read(entry)
        if unknown := sorted(server.keys() - (set(McpServer.__struct_fields__) - {"providers"})):
            raise Refusal(f"the policy has no form for its `{one_line(unknown[0])}`")
        return msgspec.convert(server, McpServer).definition()
    except (msgspec.ValidationError, TypeError, AttributeError, ValueError):
        raise Refusal("not a server that the policy can describe") from None


def _can_have(provider: Provider, server: Server, own_entry: object) -> bool:
    try:
        provider.servers.write(server)
    except Refusal:
        return False
    return own_entry is None or means_the_same(provider, server, own_entry)


def _with_servers(text: str, servers: dict[str, Server]) -> str:
    """The policy's text with these added under `mcp_servers`. Comments and layout stay."""
    mark, body = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    newline = "\r\n" if "\r\n" in text else "\n"
    root = Document(body, POLICY).root
    assert isinstance(root, yaml.MappingNode)
    entries = [f"{json.dumps(name)}: {json.dumps(server, ensure_ascii=False)}" for name, server in servers.items()]
    node = next((value for key, value in root.value if key.value == "mcp_servers"), None)
    if root.flow_style or (isinstance(node, yaml.MappingNode) and node.flow_style and node.value):
        if node is None:
            node, entries = root, ["mcp_servers: {" + ", ".join(entries) + "}"]
        start = end = node.start_mark.index + 1
        added = ", ".join(entries) + ", "
    elif node is None:
        start = end = len(body)
        added = "" if body.endswith("\n") else newline
        added += newline.join(["", "mcp_servers:", *(f"  {entry}" for entry in entries), ""])
    elif isinstance(node, yaml.MappingNode) and node.value:
        start = end = node.start_mark.index
        added = "".join(entry + newline + " " * node.start_mark.column for entry in entries)
    else:
        start, end = len(body[: node.start_mark.index].rstrip(" ")), node.end_mark.index
        added = "".join(f"{newline}  {entry}" for entry in entries)
    return mark + body[:start] + added + body[end:]
