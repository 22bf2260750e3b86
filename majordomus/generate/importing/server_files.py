"""The MCP servers that each agent has before an import, and what restricts them."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.generate.importing.intake import Intake
from majordomus.generate.outputs.mcp_servers import existing_servers, means_the_same, servers_in, with_file
from majordomus.generate.slots import Slot
from majordomus.providers.formats.mcp_extras import restriction_in
from majordomus.providers.parts import OWN_SERVER, Server
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS


class ServerFile(Struct):
    provider: Provider  # Its `servers` describe this file.
    path: str  # With links resolved.
    entries: dict[str, Any]
    theirs: list[str]  # The entries that we neither wrote nor took over.
    readers: list[Provider]  # Its provider, then those in the policy that read it too.
    hidden_by: str = ""  # The file that is read in its place.
    was_hidden: bool = False  # That file has the user's servers, so it was not we who hid this one.

    @property
    def name(self) -> str:
        return self.provider.servers.file

    def slot(self, server: str) -> str:
        return str(Slot((self.provider.servers.key, server)))

    def holds(self, name: str, server: Server) -> bool:
        return means_the_same(self.provider, server, self.entries.get(name))

    def restriction(self, root: str, name: str) -> str | None:
        if found := restriction_in(self.entries[name]):
            return f"{found} in {self.name}"
        try:
            return next(filter(None, (one.servers.restriction(root, name) for one in self.readers)), None)
        except Refusal as reason:
            return f"perhaps switched off ({reason})"


def server_files(intake: Intake) -> list[ServerFile]:
    files: dict[str, ServerFile] = {}
    for provider in PROVIDERS.values():
        for form in _forms(provider):
            if shared := files.get(form.servers.file):
                if provider.id in intake.layer.policy.providers:
                    shared.readers.append(provider)
            elif file := _read(intake, form):
                files[file.name] = file
        for_cli = [files[form.file] for form in provider.servers.for_cli if form.file in files]
        for file in for_cli[1:]:
            file.hidden_by = for_cli[0].name
            file.was_hidden = bool(for_cli[0].theirs or intake.ours.about(for_cli[0].path, "adopted"))
    return list(files.values())


def _forms(provider: Provider) -> Iterator[Provider]:
    yield provider
    yield from (with_file(provider, file) for file in provider.servers.merged_files)
    yield from (provider._replace(servers=form) for form in provider.servers.for_cli)


def _read(intake: Intake, provider: Provider) -> ServerFile | None:
    try:
        entries = existing_servers(intake.reader, provider)
    except Refusal as reason:
        intake.leave(provider.servers.file, reason, may_block=False)
        return None
    if not entries:
        return None
    file = ServerFile(
        provider, intake.reader.tree.resolve(provider.servers.file), entries, [], [PROVIDERS[provider.id]]
    )
    ours = {line[2] for line in intake.ours.about(file.path, "entry")}
    file.theirs = [name for name in entries if name != OWN_SERVER and file.slot(name) not in ours]
    return file


def committed_servers(content: bytes | None, provider: Provider) -> dict[str, Any]:
    """The servers in a version of the provider's file that git holds. A version that does not parse has none."""
    try:
        return servers_in(clean(decode(content or b"", provider.servers.file)), provider)
    except Refusal:
        return {}
