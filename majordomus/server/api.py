"""`/api/v1/`: one route for each capability."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import FastAPI, Header, Query
from pydantic import BaseModel

from majordomus.capabilities.registry import Capability, capabilities
from majordomus.server.arguments import arguments_of
from majordomus.server.repository import ServedRepository
from majordomus.server.results import for_pydantic
from majordomus.views.json_types import Server

PREFIX = "/api/v1"
Session = Annotated[str, Header(alias="Majordomus-Session", description="Act as this session, not as a person")]
Folder = Annotated[str, Header(alias="Majordomus-Folder", description="Act in this checkout, not the main one")]


def add_api(app: FastAPI, served: ServedRepository) -> None:
    @app.get(
        f"{PREFIX}/health", summary="health", tags=["read"], operation_id="health", response_model=for_pydantic(Server)
    )
    async def health() -> Server:
        """The server's own reading of its state."""
        return {"state": "ready", "url": served.lease.url, "pid": served.lease.pid, "version": served.lease.version}

    for capability in capabilities("http"):
        app.add_api_route(
            f"{PREFIX}/{capability.name}",
            _endpoint(served, capability),
            methods=[method_of(capability)],
            response_model=for_pydantic(inspect.signature(capability.function).return_annotation),
            responses={409: {"description": "Refused; `error` says why, and what mends it"}},
            summary=capability.name,
            description=capability.description,
            operation_id=capability.name,
            tags=[capability.effect],
        )


def method_of(capability: Capability) -> str:
    return "GET" if capability.effect == "read" else "POST"


def _endpoint(served: ServedRepository, capability: Capability) -> Callable[..., Awaitable[Any]]:
    async def endpoint(arguments: BaseModel, acting_as: Session = "", acting_in: Folder = "") -> Any:
        caller = served.person(acting_in, acting_as)
        return await served.call(caller, "http", lambda call: capability.function(call, **dict(arguments)))

    model = arguments_of(capability)
    endpoint.__annotations__["arguments"] = Annotated[model, Query()] if capability.effect == "read" else model
    return endpoint
