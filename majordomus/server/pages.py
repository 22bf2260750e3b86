"""Rendering HTML pages. The navigation and the home page are read from the router, so neither can lag."""

import shlex
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import jinja2
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from starlette.routing import Route

from majordomus import __version__
from majordomus.capabilities.call import Call
from majordomus.git.checkout import find_checkout
from majordomus.git.label import label_text
from majordomus.git.layout import project_name
from majordomus.git.worktrees import list_worktrees
from majordomus.resources import TEMPLATES
from majordomus.server.repository import ServedRepository
from majordomus.sessions.caller import Caller
from majordomus.text import ago, count, duration, for_a_page, tilde
from majordomus.views.badges import meaning_of
from majordomus.views.board_text import status_text

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# Routes that libraries add have no description of their own.
_LIBRARY_ROUTES = {
    "swagger": ("Swagger UI", "Try the API in the browser."),
    "openapi": ("OpenAPI", "The API's schema."),
    "mcp": ("MCP", "Streamable HTTP, for clients that cannot start `majordomus mcp`."),
}


class Pages:
    def __init__(self, app: FastAPI, served: ServedRepository) -> None:
        self.app, self.served = app, served
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(f"{TEMPLATES}/cockpit"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.filters.update(
            ago=ago, duration=duration, counted=count, printable=for_a_page, shell=shlex.quote, tilde=tilde
        )
        self._templates.globals.update(
            version=__version__, label_text=label_text, status_text=status_text, meaning_of=meaning_of
        )

        @self.page("/")
        async def front(request: Request) -> HTMLResponse:
            return self.render(
                request, "home", {"title": "Everything this server offers", "surfaces": self._surfaces()}
            )

    def page(self, path: str, title: str | None = None) -> Callable[[Endpoint], Endpoint]:
        """With a title, the page is in the navigation."""
        return self.app.get(path, summary=title, tags=["page"] if title else None, include_in_schema=False)

    async def show(
        self,
        request: Request,
        template: str,
        title: str,
        read: Callable[[Call], Mapping[str, Any]],
        *,
        by_checkout: bool = False,
    ) -> HTMLResponse:
        """`read` may give a `title` of its own. With `by_checkout`, it reads the one that `?checkout=` names."""

        def values(call: Call) -> dict[str, Any]:
            found = {"title": title, **read(call)}
            call.prepare(writes=False)
            problem = call.space.settings.problem
            checkouts = [one for one in list_worktrees(call.checkout) if one.exists] if by_checkout else []
            choices = [{"path": one.path, "branch": one.branch} for one in checkouts]
            return {"problem": problem and str(problem), "checkout": call.checkout.root, "checkouts": choices, **found}

        chosen = request.query_params.get("checkout") if by_checkout else None
        return self.render(
            request, template, await self.served.call(Caller(chosen or self.served.root), "http", values)
        )

    def render(self, request: Request, template: str, values: dict[str, Any], status: int = 200) -> HTMLResponse:
        base = request.scope["root_path"]
        common = {
            "base": base,
            "problem": None,
            "checkouts": [],
            "query": request.query_params,
            "here": request.scope["path"].removeprefix(base),
            "project": project_name(find_checkout(self.served.root)),
            "navigation": [one for one in self._surfaces() if one["kind"] == "page"],
        }
        page = self._templates.get_template(f"{template}.html.j2").render(common | values)
        return HTMLResponse(page.encode(errors="replace"), status, {"Content-Security-Policy": _POLICY})

    def _surfaces(self) -> list[dict[str, Any]]:
        found = []
        for route in self.app.routes:
            if isinstance(route, Route) and route.name in _LIBRARY_ROUTES:
                kind, (title, text) = "interface", _LIBRARY_ROUTES[route.name]
            elif isinstance(route, APIRoute) and route.tags:
                kind = "page" if route.tags == ["page"] else "api" if route.path.startswith("/api/") else "interface"
                title, text = route.summary or "", route.description
            else:
                continue
            method = min(route.methods or ["GET"])
            found.append(
                {"kind": kind, "title": title, "text": text.replace("`", ""), "path": route.path, "method": method}
            )
        return found
