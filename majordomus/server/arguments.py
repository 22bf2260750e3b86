"""A capability's arguments as one pydantic model, which both MCP and HTTP validate with."""

import functools
import inspect
from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, create_model

from majordomus.capabilities.registry import Capability

_Number = Annotated[int, Field(ge=0, lt=2**63)]
_CHECKED: dict[Any, Any] = {
    int: _Number,
    int | None: _Number | None,
    Sequence[str]: list[str],
    Sequence[str] | None: list[str] | None,
    Sequence[int]: list[_Number],
    Sequence[int] | None: list[_Number] | None,
}


@functools.cache
def arguments_of(capability: Capability) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for parameter in list(inspect.signature(capability.function).parameters.values())[1:]:
        kind, description = parameter.annotation, None
        if get_origin(kind) is Annotated:
            kind, description = get_args(kind)
        default = ... if parameter.default is parameter.empty else parameter.default
        if isinstance(default, tuple):
            default = list(default)
        fields[parameter.name] = (_CHECKED.get(kind, kind), Field(default, description=description))
    return create_model(f"{capability.name}_arguments", __config__=ConfigDict(extra="forbid"), **fields)


def brief_schema(capability: Capability) -> dict[str, Any]:
    """Without the titles and defaults that would cost tokens on every turn."""
    schema = arguments_of(capability).model_json_schema()
    properties = {name: _brief(field) for name, field in schema["properties"].items()}
    return {"type": "object", "properties": properties} | {key: schema[key] for key in schema.keys() & {"required"}}


def _brief(field: dict[str, Any]) -> dict[str, Any]:
    """Leaving an argument out says what null would."""
    field = field | field.get("anyOf", [{}])[0]
    kept = {key: value for key, value in field.items() if key in ("type", "enum", "description")}
    return kept | ({"items": _brief(field["items"])} if "items" in field else {})
