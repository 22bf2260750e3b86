"""An MCP server as Gemini's settings have it."""

import json
import re
from typing import Any

from majordomus.providers.formats import mcp_json
from majordomus.providers.gemini.settings import find_settings
from majordomus.providers.parts import Server


def write_server(server: Server) -> dict[str, Any]:
    """`httpUrl` is streamable HTTP in every release. A `url` is that too, unless its `type` is "sse"."""
    entry = mcp_json.write_server(server)
    if entry.get("type") != "http":
        return entry
    return {"httpUrl" if key == "url" else key: value for key, value in entry.items() if key != "type"}


def read_server(entry: dict[str, Any]) -> Server:
    entry = json.loads(re.sub(r"\$([A-Za-z_]\w*)", r"${\1}", json.dumps(entry)))
    if "httpUrl" in entry:
        entry |= {"url": entry.pop("httpUrl"), "type": "http"}
    return mcp_json.read_server(entry)


def restriction(root: str, name: str) -> str | None:
    file = find_settings(root).project
    if name in file.items("mcp", "excluded"):
        return f"switched off by `mcp.excluded` in {file.name}"
    if (allowed := file.items("mcp", "allowed")) and name not in allowed:
        return f"switched off by `mcp.allowed` in {file.name}"
    return None
