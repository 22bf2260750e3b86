"""An MCP server as `.mcp.json` has it, and as the editors of the VS Code family vary that."""

import json
import re
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.parts import Server

KEY = "mcpServers"
REFERENCE = r"\$\{([A-Za-z_]\w*)(:-[^}]{0,4096})?\}"  # ${NAME} or ${NAME:-default}, as the policy has them too.


def write_server(server: Server) -> dict[str, Any]:
    entry = {key: value for key, value in server.items() if key != "transport"}
    return {"type": server.get("transport", "http"), **entry} if "url" in server else entry


def read_server(entry: dict[str, Any]) -> Server:
    server = {key: value for key, value in entry.items() if key != "type" and value not in ({}, [])}
    return {**server, "transport": "sse"} if entry.get("type") == "sse" else server


def write_editor_server(editor: str, server: Server) -> dict[str, Any]:
    """The editors spell a reference `${env:NAME}`."""

    def translate(reference: re.Match[str]) -> str:
        if reference[2]:
            raise Refusal(f"{editor} has no form for the default in ${{{reference[1]}:-...}}")
        return f"${{env:{reference[1]}}}"

    entry: dict[str, Any] = json.loads(re.sub(REFERENCE, translate, json.dumps(write_server(server))))
    return entry


def read_editor_server(editor: str, entry: dict[str, Any]) -> Server:
    text = json.dumps(entry)
    if own := re.search(r"\$\{(?!env:|[A-Z_0-9]+\})[^}]*\}", text):
        raise Refusal(f"only {editor} knows {own[0]}")
    return read_server(json.loads(text.replace("${env:", "${")))
