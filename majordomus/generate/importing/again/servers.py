"""An edited server entry, as a change to the policy."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from majordomus.credentials import credential_in_server
from majordomus.errors import Refusal
from majordomus.files import clean, decode, read_bytes
from majordomus.generate.artifacts import Entry
from majordomus.generate.digests import value_digest
from majordomus.generate.importing.again.edits import both_changed, edited_differently, require_shared
from majordomus.generate.importing.again.texts import saved_like, with_keys
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.importing.server_files import committed_servers
from majordomus.generate.merge.change import json_for_diff
from majordomus.generate.outputs.mcp_servers import existing_servers
from majordomus.git.command import Git
from majordomus.layer.documents import Document
from majordomus.layer.paths import POLICY
from majordomus.layer.policy import McpServer, parse_policy
from majordomus.providers.parts import Server
from majordomus.providers.registry import PROVIDERS
from majordomus.text import one_line

_MOST_VERSIONS = 30
_READERS = {
    form.file: provider._replace(servers=form) for provider in PROVIDERS.values() for form in provider.servers.for_cli
} | {provider.servers.file: provider for provider in PROVIDERS.values()}


def take_back_servers(intake: Intake, entries: Iterable[Entry]) -> None:
    edited: dict[str, tuple[str, Server]] = {}
    for entry, path, found in _edited(intake, entries):
        name = entry.slot.keys[1]
        server = _as_in_the_policy(intake, entry, path, found)
        first_path, first = edited.setdefault(name, (path, server))
        if first != server:
            raise edited_differently((first_path, json_for_diff(first)), (path, json_for_diff(server)), POLICY)
        intake.lines.add(("entry", path, str(entry.slot), value_digest(found)))
        intake.reports.append(Report(f"{entry.path}: {name}", "updated", POLICY))
    if not edited:
        return
    original = decode(read_bytes(f"{intake.root}/{POLICY}") or b"", POLICY)
    text, servers = clean(original), dict(intake.layer.policy.mcp_servers)
    for name, (_, server) in edited.items():
        text = _with_server(text, name, servers[name], server)
        servers[name] = replace(msgspec.convert(server, McpServer), providers=servers[name].providers)
    if (policy := parse_policy(text)).mcp_servers != servers:
        raise Refusal(f"{POLICY}: its servers share values through YAML anchors; make the change there yourself")
    intake.files[POLICY] = saved_like(original, text).encode()
    intake.layer = replace(intake.layer, policy=policy)


def _edited(intake: Intake, entries: Iterable[Entry]) -> Iterator[tuple[Entry, str, Any]]:
    """Each server entry that was edited by hand, with its file's real path and its present value."""
    present: dict[str, dict[str, Any]] = {}
    for entry in entries:
        provider, (key, *names) = _READERS.get(entry.path), entry.slot.keys
        if not provider or key != provider.servers.key or not intake.layer.policy.mcp_servers.keys() & names[:1]:
            continue
        path = intake.reader.tree.resolve(entry.path)
        if not (digests := _recorded(intake, entry, path)):
            continue
        if path not in present:
            present[path] = existing_servers(intake.reader, provider)
        found = present[path].get(names[0])
        if found is not None and value_digest(found) not in digests and not _says_the_same(entry, found):
            yield entry, path, found


def _recorded(intake: Intake, entry: Entry, path: str) -> set[str]:
    return {line[3] for line in intake.ours.about(path, "entry") if line[2] == str(entry.slot)}


def _says_the_same(entry: Entry, value: object) -> bool:
    return bool(value == entry.value or (entry.is_equivalent and entry.is_equivalent(value)))


def _as_in_the_policy(intake: Intake, entry: Entry, path: str, found: Any) -> Server:
    """The policy's server, with what differs between the entry as we would write it and as it is."""
    provider, name = _READERS[entry.path], entry.slot.keys[1]
    require_shared(intake, path, POLICY)
    held = intake.layer.policy.mcp_servers[name].definition()
    try:
        old, new = provider.servers.read(entry.value), provider.servers.read(found)
        changes = _changed_keys(old, new)
        values = {key: value for key, value in (held | changes).items() if value is not None}
        if "providers" in values:
            raise ValueError
        server = msgspec.convert(values, McpServer).definition()
    except (Refusal, msgspec.ValidationError, TypeError, AttributeError, ValueError):
        remedy = "undo that, or give the entry a name of its own"
        raise Refusal(f"{path}: the policy has no form for the change to '{name}'; {remedy}") from None
    committed = committed_servers(intake.reader.tree.committed_content(path), provider).get(name)
    if committed != found and (place := credential_in_server(server)):
        remedy = "write it as ${NAME}, or commit it if it is none, and import again"
        raise Refusal(f"{path}: {name}: {one_line(place)} may be a literal secret; {remedy}")
    if not _policy_is_unchanged(intake, entry, path):
        raise both_changed(path, json_for_diff(found), POLICY, json_for_diff(entry.value))
    return server


def _policy_is_unchanged(intake: Intake, entry: Entry, path: str) -> bool:
    """Whether the policy still gives the recorded entry. An imported entry's own spelling is looked up in git."""
    if value_digest(entry.value) in (digests := _recorded(intake, entry, path)):
        return True
    if intake.reader.tree.committed_content(path) is None:
        return False
    log = ("log", f"-{_MOST_VERSIONS}", "--format=%H", "--no-show-signature", "--diff-filter=AM", "HEAD", "--", path)
    for commit in Git(intake.root, *log).text().split():
        content = Git(intake.root, "cat-file", "blob", f"{commit}:{path}").content()
        earlier = committed_servers(content, _READERS[entry.path]).get(entry.slot.keys[1])
        if value_digest(earlier) in digests:
            return _says_the_same(entry, earlier)
    return False


def _with_server(text: str, name: str, held: McpServer, server: Server) -> str:
    text += "" if text.endswith("\n") else "\n"
    node: Any = Document(text, POLICY).root
    for key in ("mcp_servers", name):
        if (node := next((value for found, value in node.value if found.value == key), None)) is None:
            return text
    assert isinstance(node, yaml.MappingNode)
    if node.flow_style:
        whole = server | ({"providers": held.providers} if held.providers else {})
        return text[: node.start_mark.index] + json.dumps(whole, ensure_ascii=False) + text[node.end_mark.index :]
    old, first = held.definition(), node.value[0][0].start_mark
    start, end = first.index - first.column, node.end_mark.index - node.end_mark.column
    lines = text[start:end].rstrip("\n") + "\n"
    changes = _changed_keys(old, server)
    return text[:start] + with_keys(lines, changes, " " * first.column) + text[start + len(lines) :]


def _changed_keys(old: Server, new: Server) -> dict[str, Any]:
    """The new value of each key that differs. A key that was taken out has None."""
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
