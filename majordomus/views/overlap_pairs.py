"""The board's overlaps, by the two holders that they are between."""

from typing import NamedTuple
from zlib import crc32

from majordomus.views.overlap_types import Overlap, Side


class Pair(NamedTuple):
    """Two holders, each with the paths that it has in their overlaps."""

    key: str
    one: Side
    other: Side
    ones: list[str]
    others: list[str]
    seconds: int


def is_collision(overlap: Overlap) -> bool:
    return overlap["one"]["by"] == overlap["other"]["by"] == "edit"


def by_pair(overlaps: list[Overlap]) -> list[Pair]:
    grouped: dict[str, list[tuple[Side, Side]]] = {}
    for overlap in overlaps:
        one, other = sorted((overlap["one"], overlap["other"]), key=lambda side: side["peer"])
        grouped.setdefault(f"{one['peer']} {other['peer']}", []).append((one, other))
    return [
        Pair(
            _element_id(names),
            *sides[0],
            ones=list(dict.fromkeys(one["path"] for one, _ in sides)),
            others=list(dict.fromkeys(other["path"] for _, other in sides)),
            seconds=max(min(one["seconds_ago"], other["seconds_ago"]) for one, other in sides),
        )
        for names, sides in grouped.items()
    ]


def _element_id(name: str) -> str:
    return f"{crc32(name.encode(errors='replace')):08x}"
