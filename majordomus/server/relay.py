"""`majordomus mcp`: one POST to the server per line of stdin. Importing the MCP SDK here would take 85 P."""

import json
import os
import re
import sys
from typing import TYPE_CHECKING, Any

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_bytes
from majordomus.git.checkout import enclosing_checkout, find_checkout
from majordomus.layer.paths import MANIFEST, RECORD, require_layer
from majordomus.resources import SHARE

if TYPE_CHECKING:
    from majordomus.server.forwarding import Forwarder

MOST_BODY = MEGABYTE
_LONGEST_NAME = 1000
_META = "io.modelcontextprotocol/"


class Session:
    """By itself, a server that offers nothing, as `--anywhere` is outside a supervised checkout."""

    def __init__(self) -> None:
        self._client = self._version = ""

    def answer(self, line: bytes) -> dict[str, Any] | None:
        try:
            message = json.loads(line)
            params = message.get("params") or {}
            meta = params.get("_meta") or {}
            client = params.get("clientInfo") or meta.get(f"{_META}clientInfo") or {}
            self._client = str(client.get("name", "")) or self._client
            version = str(meta.get(f"{_META}protocolVersion") or self._version)
        except (ValueError, RecursionError):
            return _error(None, -32700, "not JSON; send one JSON-RPC request a line")
        except AttributeError:
            return _error(None, -32600, "not a JSON-RPC request; send one object a line")
        if "id" not in message or "method" not in message:
            return None  # The server keeps no session, so a notification would change nothing.
        method = str(message["method"])
        try:
            reply = self._reply(line, method, params, version)
        except (Refusal, OSError) as error:
            return _error(message["id"], -32603, f"majordomus: {error}")
        if method == "initialize":
            self._version = reply.get("result", {}).get("protocolVersion", "")
        return {**reply, "jsonrpc": "2.0", "id": message["id"]}

    def get_ready(self) -> None:
        """Called after each reply."""

    def _reply(self, line: bytes, method: str, params: dict[str, Any], version: str) -> dict[str, Any]:
        from majordomus.server.idle import NOT_SUPERVISED, idle_result  # It loads the providers.

        asked = params.get("protocolVersion") if method == "initialize" else version
        result = idle_result(method, str(asked), self._client, _shipped)
        return _error(None, -32601, NOT_SUPERVISED) if result is None else {"result": result}


class Relay(Session):
    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder, self._checkout = folder, find_checkout(folder)
        require_layer(self._checkout.root)
        self._forwarder: Forwarder | None = None

    def get_ready(self) -> None:
        self.connect()

    def connect(self) -> "Forwarder":
        if not self._forwarder:
            from majordomus.server.forwarding import Forwarder  # The first reply does not wait for all that it loads.

            self._forwarder = Forwarder(self._checkout, self._folder)
        return self._forwarder

    def _reply(self, line: bytes, method: str, params: dict[str, Any], version: str) -> dict[str, Any]:
        has_server = self._forwarder and self._forwarder.has_server
        asked = params.get("protocolVersion") if method == "initialize" else version
        if not has_server and (result := _shipped(f"{method} {asked}")):
            return {"result": result}
        name = str(params.get("name") or params.get("uri") or "")
        if len(name) > _LONGEST_NAME:  # It travels as a header.
            return _error(None, -32602, "the name is longer than 1,000 characters; use one that is listed")
        return self.connect().post(line, method, name, version, self._client)


def relay(folder: str, *, anywhere: bool = False) -> None:
    session = Session() if anywhere and not _is_wired(folder) else Relay(folder)
    reply: dict[str, Any] | None
    while line := sys.stdin.buffer.readline(MOST_BODY + 1):
        if len(line) > MOST_BODY:
            reply = _error(
                _id_of_oversized(line), -32600, "the message is larger than the limit of 1 MB; send less text"
            )
        else:
            reply = session.answer(line) if line.strip() else None
        if reply:
            print(json.dumps(reply), flush=True)
        session.get_ready()


def _is_wired(folder: str) -> bool:
    """The test that the user-level shim makes, so that the hooks and the tools come and go together."""
    if not (checkout := enclosing_checkout(folder)):
        return False
    if os.path.isfile(f"{checkout.common_dir}/{MANIFEST}"):
        return True
    if not all(os.path.isfile(f"{checkout.root}/{name}") for name in (MANIFEST, RECORD)):
        return False
    return b"ai-repository/" in (read_bytes(f"{checkout.root}/{MANIFEST}") or b"")


def _id_of_oversized(start: bytes) -> Any:
    """Skips the rest of the line. Clients put the id first or last, and wait for ever if it is not answered."""
    end = start
    while not end.endswith(b"\n") and (more := sys.stdin.buffer.readline(MOST_BODY)):
        end = end[-200:] + more
    member = rb'"id"\s*:\s*(\d{1,18}|"[\w-]{1,80}")'
    found = re.search(member + rb"\s*\}\s*$", end[-200:]) or re.match(rb"\{[^{]*?" + member, start[:400])
    return json.loads(found[1]) if found else None


def _shipped(key: str) -> Any:
    """The SDK's own answers to the opening requests. Codex waits 1 s for them, and a cold server takes longer."""
    return json.loads(read_bytes(f"{SHARE}/mcp-handshake.json") or b"{}").get(key)


def _error(number: Any, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": message}}
