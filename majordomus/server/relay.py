"""`majordomus mcp`: one POST to the server per line of stdin. Importing the MCP SDK here would take 85 P."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import json
import os
import sys

from majordomus.daemon import launch, wire
from majordomus.daemon.hang import Silence
from majordomus.daemon.status import read_server
from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_bytes
from majordomus.git.checkout import find_checkout
from majordomus.layer.paths import require_layer
from majordomus.processes import ancestors, own_identity
from majordomus.providers import AGENTS
from majordomus.resources import SHARE
from majordomus.sessions.caller import Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from majordomus.daemon.lease import Lease
    from majordomus.git.checkout import Checkout

CALLER_HEADER, CALL_HEADER = "Majordomus-Caller", "Majordomus-Call"
MOST_BODY = MEGABYTE
_CALL_SECONDS = 90
_LONGEST_NAME = 1000
_META = "io.modelcontextprotocol/"


class Link:
    """A request held open to the server, which so knows that it has a client, and sees it die."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._lock = _thread.allocate_lock()
        self._held: Any = None
        self.lease: Lease | None = None

    def open_without_waiting(self) -> None:
        state, lease = read_server(self._checkout.state_dir, 0.3)
        if not (lease and state == "ready" and self._attach(lease)):
            _thread.start_new_thread(self._open_quietly, ())

    def open(self) -> Lease:
        with self._lock:
            for _ in range(3):  # A server that is shutting down refuses, and the next one accepts.
                if self.lease:
                    break
                self._attach(launch.ensure(self._checkout))
            if not self.lease:
                raise Refusal("the server does not accept clients; run `majordomus serve stop` and try again")
            return self.lease

    def drop(self) -> None:
        self.lease = None
        self._held.close()

    def _open_quietly(self) -> None:
        try:
            self.open()
        except (Refusal, OSError):
            pass  # The next call tries again, and reports it.

    def _attach(self, lease: Lease) -> bool:
        try:
            held = wire.send(lease, "GET", "/attach", 10)
            if held.recv(4096)[9:12] != b"200":
                held.close()
                return False
        except OSError:
            return False
        self._held, self.lease = held, lease
        return True


class Relay:
    def __init__(self, folder: str) -> None:
        checkout = find_checkout(folder)
        require_layer(checkout.root)
        self._caller = Caller.of_this_process(os.path.abspath(folder))
        self._caller.processes = [process.identity for process in ancestors(3)]
        self._version = ""
        self._link = Link(checkout)
        self._link.open_without_waiting()

    def answer(self, line: bytes) -> dict[str, Any] | None:
        try:
            message = json.loads(line)
            params = message.get("params") or {}
            meta = params.get("_meta") or {}
            self._note_client(params.get("clientInfo") or meta.get(f"{_META}clientInfo") or {})
            version = str(meta.get(f"{_META}protocolVersion") or self._version)
        except (ValueError, RecursionError):
            return _error(None, -32700, "not JSON; send one JSON-RPC request a line")
        except AttributeError:
            return _error(None, -32600, "not a JSON-RPC request; send one object a line")
        if "id" not in message or "method" not in message:
            return None  # The server keeps no session, so a notification would change nothing.
        method = str(message["method"])
        try:
            asked = params.get("protocolVersion") if method == "initialize" else version
            result = None if self._link.lease else _shipped(f"{method} {asked}")
            reply = {"result": result} if result else self._post(line, method, params, version)
        except (Refusal, OSError) as error:
            return _error(message["id"], -32603, f"majordomus: {error}")
        if method == "initialize":
            self._version = reply.get("result", {}).get("protocolVersion", "")
        return {**reply, "jsonrpc": "2.0", "id": message["id"]}

    def _note_client(self, info: dict[str, Any]) -> None:
        name = str(info.get("name", ""))
        if name or not self._caller.client:
            for agent in AGENTS.values():
                if name.startswith(agent.program):
                    self._caller.agents = {agent.id: self._caller.agents.get(agent.id, "")}
        if not self._caller.client and (identity := own_identity()):
            label = "".join(c for c in name if c.isascii() and c.isalnum())[:10] or "client"
            self._caller.client = [f"{label}-{os.urandom(3).hex()}", identity]

    def _post(self, body: bytes, method: str, params: dict[str, Any], version: str) -> dict[str, Any]:
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "Mcp-Method": _header(method),
            CALLER_HEADER: json.dumps(vars(self._caller)),
            CALL_HEADER: os.urandom(8).hex(),
        }
        if version and method != "initialize":
            headers["MCP-Protocol-Version"] = _header(version)
        if name := params.get("name") or params.get("uri"):
            if len(str(name)) > _LONGEST_NAME:  # It travels as a header.
                return _error(None, -32602, "the name is longer than 1,000 characters; use one that is listed")
            headers["Mcp-Name"] = _header(str(name))
        for _ in range(3):
            status, content = _exchange(self._link.open(), headers, body)
            # Sending it again is safe: the call's id lets the next server store it once.
            if status not in (0, 500, 503):
                return _as_reply(status, content)
            self._link.drop()
        raise Refusal("the server keeps failing; `majordomus doctor` shows why, and the commands work without it")


def _exchange(lease: Lease, headers: dict[str, str], body: bytes) -> tuple[int, bytes]:
    """The status is 0 if the server has died, or was hung and has been ended."""
    silence = Silence(lease.state_dir)
    try:
        return wire.request(
            lease, "POST", "/mcp", headers, body, _CALL_SECONDS, lambda: launch.end_if_hung(lease.state_dir, silence)
        )
    except ConnectionError:
        return 0, b""
    except TimeoutError:
        raise Refusal(
            f"the call took more than {_CALL_SECONDS} s, and may yet take effect; "
            "run `majordomus serve stop`, and look before you repeat it"
        ) from None


def relay(folder: str) -> None:
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)  # If it is inherited as ignored, no exit code can be read.
    session = Relay(folder)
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


def _id_of_oversized(start: bytes) -> Any:
    """Skips the rest of the line. Clients put the id first or last, and wait for ever if it is not answered."""
    import re

    end = start
    while not end.endswith(b"\n") and (more := sys.stdin.buffer.readline(MOST_BODY)):
        end = end[-200:] + more
    member = rb'"id"\s*:\s*(\d{1,18}|"[\w-]{1,80}")'
    found = re.search(member + rb"\s*\}\s*$", end[-200:]) or re.match(rb"\{[^{]*?" + member, start[:400])
    return json.loads(found[1]) if found else None


def _shipped(key: str) -> Any:
    """The SDK's own answers to the opening requests. Codex waits 1 s for them, and a cold server takes longer."""
    return json.loads(read_bytes(f"{SHARE}/mcp-handshake.json") or b"{}").get(key)


def _as_reply(status: int, content: bytes) -> dict[str, Any]:
    try:
        reply = json.loads(content)
    except ValueError:
        reply = {}
    if not isinstance(reply, dict) or "jsonrpc" not in reply:
        raise Refusal(f"the server answered with status {status}; run `majordomus serve stop` and try again")
    return reply


def _header(value: str) -> str:
    if value.isascii() and value.isprintable() and value == value.strip():
        return value
    from binascii import b2a_base64

    return f"=?base64?{b2a_base64(value.encode(errors='replace'), newline=False).decode()}?="


def _error(number: Any, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": message}}
