"""An MCP server as OpenCode's configuration has it."""

import json
import re
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.formats import mcp_json
from majordomus.providers.formats.mcp_checkout import finding_checkout
from majordomus.providers.parts import Server


def write_server(server: Server) -> dict[str, Any]:
    """For a URL it tries both transports by itself."""
    if own := re.search(r"\{(env|file):", json.dumps(server)):
        raise Refusal(f"OpenCode would take {own[0]}...}} for a reference")
    server = finding_checkout(server)
    server = json.loads(json.dumps(mcp_json.write_editor_server("OpenCode", server)).replace("${env:", "{env:"))
    if "url" in server:
        entry = {"type": "remote", "url": server["url"], "headers": server.get("headers")}
    else:
        command = [server["command"], *server.get("args", [])]
        entry = {"type": "local", "command": command, "environment": server.get("env")}
    return {key: value for key, value in entry.items() if value}


def read_server(entry: dict[str, Any]) -> Server:
    text = json.dumps(entry)
    if own := re.search(r"\{file:[^}]*\}", text):
        raise Refusal(f"only OpenCode knows {own[0]}")
    server = json.loads(re.sub(r"\{env:(\w+)\}", r"${\1}", text))
    if isinstance(words := server.get("command"), list) and words:
        server |= {"command": words[0], "args": words[1:], "env": server.pop("environment", {})}
    return mcp_json.read_server(server)
