"""The JSON of an overlap. Hooks load this, and not all of `json_types`."""

from typing import Literal, TypedDict


class Side(TypedDict):
    peer: str
    path: str
    by: Literal["scope", "edit"]
    intent: str | None
    where: str
    seconds_ago: int


class Overlap(TypedDict):
    one: Side
    other: Side
