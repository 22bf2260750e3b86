"""Importing MCP servers into the policy. A value that could be a secret is never copied, nor printed."""

import json
import re
from typing import Any

import msgspec
import yaml
from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.files import decode, read_bytes
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.record import value_digest
from majordomus.generate.servers import existing_servers, means_the_same
from majordomus.layer.documents import Document
from majordomus.layer.paths import POLICY, confined
from majordomus.layer.policy import McpServer, Name, parse_policy
from majordomus.providers import PROVIDERS, Provider
from majordomus.providers.base import OWN_SERVER, VARIABLE, Server
from majordomus.text import one_line

_SECRET_NAME = re.compile(r"(?i)key|token|secret|pass|pwd|auth|credential|cookie|bearer|private|dsn|\bpat\b|_pat\b")


def import_servers(intake: Intake) -> None:
    policy = intake.layer.policy
    held = {name: server.definition() for name, server in policy.mcp_servers.items()}
    entries = {provider: _entries(intake, provider) for provider in PROVIDERS.values()}
    new: dict[str, Server] = {}
    for provider, servers in entries.items():
        path = confined(intake.root, provider.mcp_file) if servers else ""
        is_private = bool(servers and intake.private([path]))
        for name, entry in servers.items():
            slot, source = f"{provider.mcp_key}/{name}", f"{provider.mcp_file}: {one_line(name)}"
            if name == OWN_SERVER or any(line[2] == slot for line in intake.record.about(path, "entry")):
                continue
            try:
                if is_private:
                    raise Refusal("git ignores the file, so it may be private")
                server = _carriable(provider, name, entry)
                known = name in held
                if held.setdefault(name, server) != server:
                    raise Refusal("differs from the server of that name in the policy")
            except Refusal as reason:
                intake.reports.append(Report(source, "left", str(reason)))
                continue
            new |= {} if known else {name: server}
            intake.reports.append(Report(source, "merged" if known else "copied", POLICY))
            if provider.id in policy.providers and not path.endswith(".toml"):
                intake.lines |= {("entry", path, slot, value_digest(entry)), ("adopted", path, slot)}
    for name, server in new.items():
        able = [provider.id for provider in entries if _can_have(provider, server, entries[provider].get(name))]
        server |= {"providers": able} if len(able) < len(entries) else {}
    if new:
        text = _with_servers(decode(read_bytes(f"{intake.root}/{POLICY}") or b"", POLICY), new)
        intake.files[POLICY] = text.encode()
        intake.layer = replace(intake.layer, policy=parse_policy(text))


def _entries(intake: Intake, provider: Provider) -> dict[str, Any]:
    try:
        return existing_servers(intake.root, provider)
    except Refusal as reason:
        intake.leave(provider.mcp_file, reason, may_block=False)
        return {}


def _carriable(provider: Provider, name: str, entry: Any) -> Server:
    try:
        msgspec.convert(name, Name)
        server = provider.read_server(entry)
        if unknown := sorted(server.keys() - (set(McpServer.__struct_fields__) - {"providers"})):
            raise Refusal(f"the policy has no form for its `{one_line(unknown[0])}`")
        server = msgspec.convert(server, McpServer).definition()
    except (msgspec.ValidationError, TypeError, AttributeError, ValueError):
        raise Refusal("not a server that the policy can describe") from None
    if place := _secret_place(server):
        raise Refusal(f"{one_line(place)} may be a literal secret; write it as ${{NAME}} and import again")
    return server


def _secret_place(server: Server) -> str | None:
    """Errs towards yes: a server that is left can still be copied by hand."""
    for section in ("env", "headers"):
        for name, value in server.get(section, {}).items():
            literal = _literal_part(value)
            harmless = re.fullmatch(r"[a-z]{0,12}|\d{1,5}|(?:\.{0,2}/|https?://|application/).*", literal)
            if literal and (_SECRET_NAME.search(name) or not harmless or _looks_secret(literal)):
                return f"{section}.{name}"
    words = [server.get("command", ""), *server.get("args", [])]
    for previous, word in zip(["", *words], words, strict=False):
        follows_flag = previous.startswith("-") and "=" not in previous and not word.startswith("-")
        if _looks_secret(word) or (follows_flag and _SECRET_NAME.search(previous) and _literal_part(word)):
            return "an argument"
    return "its URL" if _looks_secret(server.get("url", "")) else None


def _literal_part(text: str) -> str:
    return re.sub(r"(?i)^(bearer|token|basic) +", "", re.sub(VARIABLE, lambda found: (found[2] or "")[2:], text))


def _looks_secret(text: str) -> bool:
    literal = _literal_part(text)
    pairs = re.findall(r"([\w-]+)\"?(?:=|: *)\"?(?:Bearer +)?+(?=([^\s&;\"]))", literal)
    runs = re.findall(r"[A-Za-z0-9+_-]{16,}", literal)
    return (
        bool(re.search(r"://[^/@\s]*[^/@\s:]@|\b(sk|pk|ghp|gho|glpat|xox.)[-_]\w", literal))
        or any(_SECRET_NAME.search(name) for name, _ in pairs)
        or any(len(re.findall(r"\d", run)) > 2 or len(re.findall(r"[a-z][A-Z]", run)) > 2 for run in runs)
    )


def _can_have(provider: Provider, server: Server, own_entry: object) -> bool:
    try:
        provider.server_entry(server)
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
