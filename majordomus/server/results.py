"""A capability's result type, as pydantic can take it."""

import functools
from types import UnionType
from typing import Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

import typing_extensions


def for_pydantic(shape: Any) -> Any:
    """Before Python 3.12, pydantic takes only the TypedDict of `typing_extensions`, too slow for a hook to import."""
    if typing_extensions.is_typeddict(shape):
        return _rebuilt(shape)
    origin = get_origin(shape)
    if origin in (None, Literal):
        return shape
    return (Union if origin is UnionType else origin)[tuple(map(for_pydantic, get_args(shape)))]


@functools.cache
def _rebuilt(shape: Any) -> Any:
    """Once each, so that OpenAPI has one schema of each name."""
    fields = {name: for_pydantic(kind) for name, kind in get_type_hints(shape).items()}
    fields |= {name: NotRequired[fields[name]] for name in shape.__optional_keys__}
    rebuilt = typing_extensions.TypedDict(shape.__name__, fields)  # type: ignore[misc]
    rebuilt.__doc__ = shape.__doc__
    return rebuilt
