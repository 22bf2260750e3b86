"""Every surface, on one router."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.types import ASGIApp

from majordomus import __version__
from majordomus.errors import Refusal
from majordomus.resources import SHARE
from majordomus.server.api import add_api
from majordomus.server.cockpit import add_cockpit
from majordomus.server.encoding import encodable
from majordomus.server.events import add_streams
from majordomus.server.gate import Gate
from majordomus.server.manual import add_manual
from majordomus.server.pages import Pages
from majordomus.server.repository import ServedRepository
from majordomus.server.tools import Handlers


def build_app(served: ServedRepository) -> ASGIApp:
    mcp = StreamableHTTPSessionManager(Handlers(served).server(), json_response=True, stateless=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.run():
            yield

    app = FastAPIOffline(title="Majordomus", version=__version__, redoc_url=None, lifespan=lifespan)
    pages = Pages(app, served)
    add_cockpit(pages)
    add_manual(pages)
    add_api(app, served)
    add_streams(app, served)
    app.router.add_route("/mcp", StreamableHTTPASGIApp(mcp), methods=["POST"], name="mcp")  # type: ignore[arg-type]
    app.mount("/static", StaticFiles(directory=f"{SHARE}/cockpit"))

    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        if "text/html" in request.headers.get("accept", ""):
            return pages.render(request, "refused", {"title": "Cannot be shown", "cause": str(refusal)}, 409)
        return JSONResponse({"error": encodable(str(refusal))}, 409)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        # FastAPI's own answer repeats the input, and fails if that is not UTF-8.
        detail = [{"type": one["type"], "loc": list(one["loc"]), "msg": one["msg"]} for one in error.errors()]
        return JSONResponse({"detail": encodable(detail)}, 422)

    return Gate(app, served)
