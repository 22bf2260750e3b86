"""A capability's arguments as one pydantic model, which both MCP and HTTP validate with."""

import functools
import inspect
from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, create_model

from majordomus.capabilities.registry import Capability


@functools.cache
def arguments_of(capability: Capability) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for parameter in list(inspect.signature(capability.function).parameters.values())[1:]:
        kind, description = parameter.annotation, None
        if get_origin(kind) is Annotated:
            kind, description = get_args(kind)
        default = ... if parameter.default is parameter.empty else parameter.default
        if kind == Sequence[str]:
            kind, default = list[str], list(parameter.default)
        fields[parameter.name] = (
            kind,
            Field(default, description=description, ge=0 if kind is int else None),
        )
    return create_model(f"{capability.name}_arguments", __config__=ConfigDict(extra="forbid"), **fields)


def brief_schema(capability: Capability) -> dict[str, Any]:
    """Without the titles and defaults that would cost tokens on every turn."""
    schema = arguments_of(capability).model_json_schema()
    properties = {
        name: {key: value for key, value in field.items() if key not in ("title", "default", "minimum")}
        for name, field in schema["properties"].items()
    }
    return {"type": "object", "properties": properties} | {key: schema[key] for key in schema.keys() & {"required"}}
