"""Who gets in. Every request passes here before any route sees it."""

import ipaddress
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from majordomus.server.home import VISIT_SECONDS, Home
from majordomus.server.relay import CALLER_HEADER, MOST_BODY

_PRIVATE = {"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}
# Asking whether it is alive, or holding a connection, is no reason to stay any longer.
_NO_VISIT = ("/api/v1/health", "/attach", "/events", "/cockpit", "/static")


class Gate:
    def __init__(self, app: ASGIApp, home: Home) -> None:
        self._app, self._home = app, home
        self._prefix = f"/{home.lease.secret}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PRIVATE | {"Cache-Control": "no-store"})
            await send(message)

        headers = Headers(scope=scope)
        if refusal := self._refusal(scope, headers):
            await JSONResponse({"error": refusal[1]}, refusal[0])(scope, receive, send_privately)
            return
        path = scope["path"].removeprefix(self._prefix) or "/"
        if CALLER_HEADER not in headers and not path.startswith(_NO_VISIT):
            self._home.stay_for(VISIT_SECONDS)
        await self._app({**scope, "root_path": self._prefix, "path": self._prefix + path}, receive, send_privately)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        address, port = scope["server"]
        host = headers.get("host", "")
        # A name that someone else controls could be pointed at this address.
        if host not in (f"{address}:{port}", f"localhost:{port}"):
            return 403, "foreign Host"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "foreign Origin"
        given = "/" + scope["path"][1:].partition("/")[0]
        if not secrets.compare_digest(given.encode(errors="replace"), self._prefix.encode()):
            return 404, "not found; `majordomus serve status` prints the address"
        is_local = ipaddress.ip_address(scope["client"][0]).is_loopback
        # Acting as a session marks it as seen, which is a write too.
        if not is_local and (scope["method"] not in ("GET", "HEAD") or "majordomus-session" in headers):
            return 403, "remote callers can only read"
        if "transfer-encoding" in headers:
            return 411, "send a Content-Length"
        if int(headers.get("content-length", 0)) > MOST_BODY:
            return 413, "the body is larger than the limit of 1 MB"
        return (503, "the server is stopping") if self._home.stopping else None
