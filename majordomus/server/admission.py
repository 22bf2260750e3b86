"""Who gets in: our own user and root, and remote callers to read."""

import secrets

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response

from majordomus.daemon.lease import KEY_HEADER, Lease
from majordomus.server.connections import Connection
from majordomus.server.relay import MOST_BODY

_KEY_COOKIE = "majordomus-key"
# It names no path, since a stranger reads it.
_NOT_OUR_USER = (
    "only the user who started this server may use it; if that is you, go to the repository and give curl "
    '`-H "@$(git rev-parse --git-common-dir)/majordomus/server.key"`, or for a browser run `majordomus serve open`'
)


async def turn_away(request: HTTPConnection, connection: Connection, lease: Lease) -> Response | None:
    """The answer to a request that is not to reach the routes."""
    headers = request.headers
    address, port = request.scope["server"]
    host = headers.get("host", "")
    # A name that someone else controls could be pointed at this address.
    if host not in (f"{address}:{port}", f"localhost:{port}"):
        return refusal(403, f"foreign Host; address the server as {address}:{port}")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "foreign Origin; call it from its own pages, or send no Origin")
    if not _matches(request.scope["path"][1:].partition("/")[0], lease.secret):
        return refusal(404, "not found; `majordomus serve status` prints the address")

    if not connection.is_local:
        # Acting as a session marks it as seen, which is a write too.
        if request.scope["method"] not in ("GET", "HEAD") or "majordomus-session" in headers:
            return refusal(403, "remote callers can only read; write, or act as a session, on the server's machine")
    elif _matches(request.query_params.get("key", ""), lease.key):
        return await _welcome_browser(connection, lease)
    elif not shows_key(request, lease) and not await connection.is_own_user():
        return refusal(403, _NOT_OUR_USER)

    if "transfer-encoding" in headers:
        return refusal(411, "a body of unknown length is not read; send a Content-Length")
    if int(headers.get("content-length", 0)) > MOST_BODY:
        return refusal(413, "the body is larger than the limit of 1 MB; send less text")
    return None


def refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


async def _welcome_browser(connection: Connection, lease: Lease) -> Response:
    """`serve open` sends the key along. A browser shows a cookie to every port, so it gets one only in need."""
    response = RedirectResponse(f"/{lease.secret}/cockpit", 303)
    if not await connection.is_own_user():
        response.set_cookie(_KEY_COOKIE, lease.key, path=f"/{lease.secret}", httponly=True)
    return response


def shows_key(request: HTTPConnection, lease: Lease) -> bool:
    return _matches(request.headers.get(KEY_HEADER) or request.cookies.get(_KEY_COOKIE, ""), lease.key)


def _matches(given: str, expected: str) -> bool:
    return bool(expected) and secrets.compare_digest(given.encode(errors="replace"), expected.encode())
