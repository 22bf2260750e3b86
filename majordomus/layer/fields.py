"""The types that the policy and the guarantees are made of."""

from typing import Annotated

from msgspec import Meta, Struct

_END = r"$(?!\n)"
Name = Annotated[str, Meta(pattern=rf"^\w[\w.:-]*{_END}", description="a name: letters, digits and _.:-")]
Variable = Annotated[
    str, Meta(pattern=rf"^[A-Za-z_][A-Za-z0-9_]*{_END}", description="a variable name, such as APP_ENV")
]
Text = Annotated[str, Meta(pattern=r"^[^\u0000]*$", description="text with no NUL character")]
Command = Annotated[str, Meta(pattern=r"^[^\u0000]+$", description="a shell command")]
Positive = Annotated[int, Meta(ge=1, le=1_000_000, description="a whole number from 1 up")]


class Section(Struct, forbid_unknown_fields=True, kw_only=True):
    pass
