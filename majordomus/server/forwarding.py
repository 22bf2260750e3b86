"""The relay's dealings with the server: keeping one alive, and posting each message to it."""

import json
import os
import socket
import threading
from binascii import b2a_base64
from typing import Any

from majordomus.daemon import launch, wire
from majordomus.daemon.hang import Silence
from majordomus.daemon.lease import Lease
from majordomus.daemon.status import read_server
from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout
from majordomus.processes import ancestors, own_identity
from majordomus.providers import AGENTS
from majordomus.server.relay_headers import CALL_HEADER, CALLER_HEADER, VARIABLES_HEADER, variables_header
from majordomus.sessions.caller import this_process

_CALL_SECONDS = 90


class Link:
    """A request held open to the server, which so knows that it has a client, and sees it die."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._lock = threading.Lock()
        self._held: socket.socket | None = None
        self.lease: Lease | None = None

    def open_without_waiting(self) -> None:
        state, lease = read_server(self._checkout.state_dir, 0.3)
        if not (lease and state == "ready" and self._attach(lease)):
            threading.Thread(target=self._open_quietly, daemon=True).start()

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
        if self._held:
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


class Forwarder:
    def __init__(self, checkout: Checkout, folder: str) -> None:
        processes = [process.identity for process in ancestors(3)]
        self._caller = this_process(os.path.abspath(folder))._replace(processes=processes, threads={})
        self._link = Link(checkout)
        self._link.open_without_waiting()

    @property
    def has_server(self) -> bool:
        return self._link.lease is not None

    def post(self, body: bytes, method: str, name: str, version: str, client: str) -> dict[str, Any]:
        """`name` is the tool, prompt or resource that is asked for, and `client` is what the asker calls itself."""
        self._note_client(client)
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "Mcp-Method": _header(method),
            CALLER_HEADER: json.dumps(self._caller._asdict()),
            CALL_HEADER: os.urandom(8).hex(),
            VARIABLES_HEADER: variables_header(),
        }
        if version and method != "initialize":
            headers["MCP-Protocol-Version"] = _header(version)
        if name:
            headers["Mcp-Name"] = _header(name)
        for _ in range(3):
            status, content = _exchange(self._link.open(), headers, body)
            # Sending it again is safe: the call's id lets the next server store it once.
            if status not in (0, 500, 503):
                return _as_reply(status, content)
            self._link.drop()
        raise Refusal("the server keeps failing; `majordomus doctor` shows why, and the commands work without it")

    def _note_client(self, name: str) -> None:
        if name or not self._caller.client:
            for agent in AGENTS.values():
                if name.startswith(agent.program):
                    self._caller = self._caller._replace(agents={agent.id: self._caller.agents.get(agent.id, "")})
        if not self._caller.client and (identity := own_identity()):
            label = "".join(c for c in name if c.isascii() and c.isalnum())[:10] or "client"
            self._caller = self._caller._replace(client=[f"{label}-{os.urandom(3).hex()}", identity])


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
    return f"=?base64?{b2a_base64(value.encode(errors='replace'), newline=False).decode()}?="
