"""Importing MCP servers into the policy. A value that could be a secret is never copied, nor printed."""

from typing import Any

import msgspec
from msgspec.structs import replace

from majordomus.credentials import credential_in_server
from majordomus.errors import Refusal
from majordomus.files import decode, read_bytes
from majordomus.generate.artifacts import Entry
from majordomus.generate.digests import value_digest
from majordomus.generate.importing.intake import Intake, Report, kept_note
from majordomus.generate.importing.policy_text import with_servers
from majordomus.generate.importing.server_files import ServerFile, committed_servers, server_files
from majordomus.generate.outputs.mcp_servers import can_have, means_the_same, server_outputs
from majordomus.guard.copying import private
from majordomus.layer.fields import Name
from majordomus.layer.paths import POLICY
from majordomus.layer.policy import McpServer, parse_policy
from majordomus.providers.parts import Server
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.text import one_line


def import_servers(intake: Intake) -> None:
    files = server_files(intake)
    held = {name: server.definition() for name, server in intake.layer.policy.mcp_servers.items()}
    new: dict[str, Server] = {}
    carried: list[tuple[ServerFile, str]] = []
    for file in files:
        if not _may_copy_from(intake, file):
            continue
        committed = committed_servers(intake.reader.tree.committed_content(file.path), file.provider)
        for name in file.theirs:
            source, known, note = f"{file.name}: {one_line(name)}", name in held, ""
            try:
                server = _carriable(file.provider, name, file.entries[name])
                # A server that git holds already is shared, so there is no need to guess whether it has a secret.
                if committed.get(name) != file.entries[name] and (place := credential_in_server(server)):
                    remedy = "write it as ${NAME}, or commit it if it is none, and import again"
                    raise Refusal(f"{one_line(place)} may be a literal secret; {remedy}")
                if not known:
                    providers, note = _audience(intake.root, files, held, name, server)
                    held[name], new[name] = server, {**server, "providers": providers} if providers else server
                elif held[name] != server:
                    raise Refusal("differs from the server of that name in the policy; rename one to share both")
            except Refusal as reason:
                unread = f"; {_hiding(file)}" if file.hidden_by else ""
                intake.reports.append(Report(source, "left", f"{reason}{unread}"))
                continue
            intake.reports.append(Report(source, "merged" if known else "copied", POLICY, note))
            carried.append((file, name))
    if new:
        content = intake.files.get(POLICY) or read_bytes(f"{intake.root}/{POLICY}") or b""
        text = with_servers(decode(content, POLICY), new)
        intake.files[POLICY] = text.encode()
        intake.layer = replace(intake.layer, policy=parse_policy(text))
    if carried:
        _take_over(intake, carried)


def _may_copy_from(intake: Intake, file: ServerFile) -> bool:
    if not file.theirs:
        return False
    if reasons := private(intake.reader.tree, [file.path]):  # Not even its servers' names are shown.
        intake.leave(file.name, f"{reasons[file.path]}, so it may be private", may_block=False)
    elif file.was_hidden:
        intake.leave(file.name, f"{_hiding(file)}; move its servers there to share them", may_block=False)
    return not reasons and not file.was_hidden


def _hiding(file: ServerFile) -> str:
    return f"{file.provider.title} reads {file.hidden_by} in place of this file"


def _audience(
    root: str, files: list[ServerFile], held: dict[str, Server], name: str, server: Server
) -> tuple[list[str], str]:
    """The `providers` of a new server, and the note on them. Both are empty if every agent gets it."""
    files = [file for file in files if not file.was_hidden]
    obstacles = {one.id: cause for one in PROVIDERS.values() if (cause := _obstacle(one, files, name, server))}
    able = [one for one in PROVIDERS if one not in obstacles]
    twin = next((other for other in held if held[other] == server), None)
    reason = _restriction(root, files, name, server) or (twin and f"the policy has the same server as `{twin}`")
    if reason:
        owners = {one.id for file in files if file.holds(name, server) for one in file.readers}
        able = [one for one in able if one in owners]
    if not able:
        raise Refusal(reason or next(iter(obstacles.values())))
    if reason:
        return able, kept_note(able, reason)
    return (able, "; ".join(f"not for {one}: {cause}" for one, cause in obstacles.items())) if obstacles else ([], "")


def _obstacle(provider: Provider, files: list[ServerFile], name: str, server: Server) -> str | None:
    try:
        for form in (provider.servers, *provider.servers.for_cli):
            form.write(server)
    except Refusal as cause:
        return str(cause)
    for file in files:
        if file.provider.id == provider.id and not can_have(file.provider, name, server, file.entries):
            return f"{file.name} has its own"
    return None


def _restriction(root: str, files: list[ServerFile], name: str, server: Server) -> str | None:
    """How any agent has this server, by its name or by another, switched off or limited."""
    found = [
        (file, reason)
        for file in files
        for other, entry in file.entries.items()
        if (other == name or means_the_same(file.provider, server, entry)) and (reason := file.restriction(root, other))
    ]
    for file, reason in found:
        # From the policy it would reach that agent's other file, without the restriction.
        if any(one.servers.for_cli for one in file.readers):
            raise Refusal(f"{reason}; take that out and import again to share it")
    return found[0][1] if found else None


def _take_over(intake: Intake, carried: list[tuple[ServerFile, str]]) -> None:
    """Record as ours only the entries that `generate` would write, since it deletes our other entries."""
    policy = intake.layer.policy
    wanted = {
        (intake.reader.tree.resolve(one.path), str(one.slot))
        for name in policy.providers
        for one in server_outputs(intake.reader, policy, PROVIDERS[name])
        if isinstance(one, Entry)
    }
    for file, name in carried:
        if (file.path, slot := file.slot(name)) in wanted:
            intake.lines |= {("entry", file.path, slot, value_digest(file.entries[name])), ("adopted", file.path, slot)}


def _carriable(provider: Provider, name: str, entry: Any) -> Server:
    try:
        msgspec.convert(name, Name)
        server = provider.servers.read(entry)
        if unknown := sorted(server.keys() - (set(McpServer.__struct_fields__) - {"providers"})):
            raise Refusal(f"the policy has no form for its `{one_line(unknown[0])}`")
        return msgspec.convert(server, McpServer).definition()
    except (msgspec.ValidationError, TypeError, AttributeError, ValueError):
        raise Refusal("not a server that the policy can describe") from None
