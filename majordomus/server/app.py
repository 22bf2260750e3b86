"""Every surface, on one router."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.exceptions import HTTPException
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
from majordomus.server.swagger import add_swagger
from majordomus.server.tools import Handlers

_NO_SUCH_PAGE = "There is no page at this address."


def build_app(served: ServedRepository) -> ASGIApp:
    mcp = StreamableHTTPSessionManager(Handlers(served).server(), json_response=True, stateless=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.run():
            yield

    app = FastAPI(title="Majordomus", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    pages = Pages(app, served)
    add_cockpit(pages)
    add_manual(pages)
    add_api(app, served)
    add_streams(app, served)
    add_swagger(app)
    app.router.add_route("/mcp", StreamableHTTPASGIApp(mcp), methods=["POST"], name="mcp")  # type: ignore[arg-type]
    app.mount("/static", StaticFiles(directory=f"{SHARE}/cockpit"))

    def page_for_a_browser(request: Request, title: str, cause: str, status: int) -> Response | None:
        is_browser = "text/html" in request.headers.get("accept", "")
        return pages.render(request, "refused", {"title": title, "cause": cause}, status) if is_browser else None

    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        page = page_for_a_browser(request, "Cannot be shown", str(refusal), 409)
        return page or JSONResponse({"error": encodable(str(refusal))}, 409)

    @app.exception_handler(HTTPException)
    async def not_found(request: Request, error: HTTPException) -> Response:
        page = page_for_a_browser(request, error.detail, _NO_SUCH_PAGE, error.status_code)
        return page or await http_exception_handler(request, error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        if page := page_for_a_browser(request, "Cannot be shown", _NO_SUCH_PAGE, 422):
            return page
        # FastAPI's own answer repeats the input, and fails if that is not UTF-8.
        detail = [{"type": one["type"], "loc": list(one["loc"]), "msg": one["msg"]} for one in error.errors()]
        return JSONResponse({"detail": encodable(detail)}, 422)

    return Gate(app, served)
