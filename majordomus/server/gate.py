"""Every request passes here. A route sees it only once it is admitted and has arrived whole."""

import os
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from majordomus.on_behalf import on_behalf_of
from majordomus.server.admission import refusal, shows_key, turn_away
from majordomus.server.connections import Connection
from majordomus.server.relay_headers import CALLER_HEADER, VARIABLES_HEADER, environment_from
from majordomus.server.repository import VISIT_SECONDS, ServedRepository
from majordomus.state.faults import log_fault

_PRIVATE = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",
}
# Asking whether it is alive, or holding a connection, is no reason to stay any longer.
_NO_VISIT = ("/api/v1/health", "/attach", "/events", "/cockpit", "/static")


class Gate:
    def __init__(self, app: ASGIApp, served: ServedRepository) -> None:
        self._app, self._served = app, served
        self._prefix = f"/{served.lease.secret}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection: Connection = scope["state"]["connection"]
        request, send = Request(scope, receive), _sender(send, connection)
        answer = await turn_away(request, connection, self._served.lease)
        if not answer and self._served.stopping:
            answer = refusal(503, "the server is stopping; `majordomus serve ensure` prints the next one's address")
        if answer:
            await answer(scope, receive, send)
            return
        try:
            body = await request.body()
        except ClientDisconnect:
            return
        connection.stop_waiting()

        path = scope["path"].removeprefix(self._prefix) or "/"
        if CALLER_HEADER not in request.headers and not path.startswith(_NO_VISIT):
            self._served.stay_for(VISIT_SECONDS)
        scope = {**scope, "root_path": self._prefix, "path": self._prefix + path}
        try:
            with on_behalf_of(self._variables_of(request)):
                await self._app(scope, _receiver(body, receive), send)
        except Exception as error:  # Starlette has answered 500. Unlike ours, the fault log is bounded, and is read.
            log_fault(self._served.state_dir, "server", error)

    def _variables_of(self, request: Request) -> Mapping[str, str]:
        """Variables choose the programs that run, so they are taken only from a caller that can read the key."""
        header = request.headers.get(VARIABLES_HEADER)
        return environment_from(header) if header and shows_key(request, self._served.lease) else os.environ


def _receiver(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again


def _sender(send: Send, connection: Connection) -> Send:
    async def send_privately(message: Message) -> None:
        is_start = message["type"] == "http.response.start"
        if is_start:
            MutableHeaders(scope=message).update(_PRIVATE)
        connection.wait_for_client()  # To take this part or, after the last one, to send its next request.
        await send(message)
        if is_start or message.get("more_body"):
            connection.stop_waiting()

    return send_privately
