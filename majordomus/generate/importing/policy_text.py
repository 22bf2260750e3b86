"""Editing the policy as text."""

import json

import yaml

from majordomus.layer.documents import Document
from majordomus.layer.paths import POLICY
from majordomus.providers.parts import Server


def with_servers(text: str, servers: dict[str, Server]) -> str:
    """The policy's text with these added under `mcp_servers`. Comments and layout stay."""
    mark, body = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    newline = "\r\n" if "\r\n" in text else "\n"
    root = Document(body, POLICY).root
    assert isinstance(root, yaml.MappingNode)
    entries = [f"{json.dumps(name)}: {json.dumps(server, ensure_ascii=False)}" for name, server in servers.items()]
    lines = [line for name, server in servers.items() for line in _block(name, server)]
    node = next((value for key, value in root.value if key.value == "mcp_servers"), None)
    if root.flow_style or (isinstance(node, yaml.MappingNode) and node.flow_style and node.value):
        if node is None:
            node, entries = root, ["mcp_servers: {" + ", ".join(entries) + "}"]
        start = end = node.start_mark.index + 1
        added = ", ".join(entries) + ", "
    elif node is None:
        start = end = len(body)
        added = "" if body.endswith("\n") else newline
        added += newline.join(["", "mcp_servers:", *(f"  {line}" for line in lines), ""])
    elif isinstance(node, yaml.MappingNode) and node.value:
        start = end = node.start_mark.index
        added = "".join(line + newline + " " * node.start_mark.column for line in lines)
    else:
        start, end = len(body[: node.start_mark.index].rstrip(" ")), node.end_mark.index
        added = "".join(f"{newline}  {line}" for line in lines)
    return mark + body[:start] + added + body[end:]


def _block(name: str, server: Server) -> list[str]:
    """A line for each key, since a note may tell the user to delete that of `providers`."""
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in server.items()}
    if "providers" in server:
        values["providers"] = f"[{', '.join(server['providers'])}]"
    return [f"{json.dumps(name)}:", *(f"  {key}: {value}" for key, value in values.items())]
