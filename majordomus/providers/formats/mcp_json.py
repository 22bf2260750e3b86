"""An MCP server as `.mcp.json` has it, and as the editors of the VS Code family vary that."""

import json
import re
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.formats.mcp_checkout import finding_checkout
from majordomus.providers.formats.mcp_extras import without_extras
from majordomus.providers.parts import CHECKOUT, Server

KEY = "mcpServers"
REFERENCE = r"\$\{([A-Za-z_]\w*)(:-[^}]{0,4096})?\}"  # ${NAME} or ${NAME:-default}, as the policy has them too.
_TYPES = (None, "stdio", "local", "http", "streamable-http", "streamableHttp", "remote", "sse")


def write_server(server: Server) -> dict[str, Any]:
    return _entry(finding_checkout(server))


def read_server(entry: dict[str, Any]) -> Server:
    if entry.get("type") not in _TYPES:
        raise Refusal("the policy has no form for its `type`")
    server = {key: value for key, value in without_extras(entry).items() if key != "type" and value not in ({}, [])}
    return {**server, "transport": "sse"} if entry.get("type") == "sse" else server


def write_editor_server(editor: str, server: Server) -> dict[str, Any]:
    """The editors spell a reference `${env:NAME}`."""

    def translate(reference: re.Match[str]) -> str:
        if reference[0] == CHECKOUT:
            return CHECKOUT
        if reference[2]:
            raise Refusal(f"{editor} has no form for the default in ${{{reference[1]}:-...}}")
        return f"${{env:{reference[1]}}}"

    entry: dict[str, Any] = json.loads(re.sub(REFERENCE, translate, json.dumps(_entry(server))))
    return entry


def read_editor_server(editor: str, entry: dict[str, Any]) -> Server:
    text = json.dumps(without_extras(entry)).replace("${workspaceRoot}", CHECKOUT)  # Its older name.
    if own := re.search(r"\$\{(?!env:|workspaceFolder\}|[A-Z_0-9]+\})[^}]*\}", text):
        raise Refusal(f"only {editor} knows {own[0]}")
    return read_server(json.loads(text.replace("${env:", "${")))


def _entry(server: Server) -> dict[str, Any]:
    entry = {key: value for key, value in server.items() if key != "transport"}
    return {"type": server.get("transport", "http"), **entry} if "url" in server else entry
