"""Where to draw a directed graph: in columns from left to right, each connected group by itself."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

WIDTH, HEIGHT = 196, 66  # Of a box.
_COLUMN_GAP, _ROW_GAP = 48, 10
_SWEEPS = 8

Link = tuple[int, int]
Point = tuple[int, int]
_Slot = int | tuple[Link, int]  # A box, or the lane in which a link crosses a column.
_Neighbours = dict[_Slot, list[_Slot]]


class Drawing(NamedTuple):
    """`boxes` are top left corners, column by column. A route goes from its link's first box to its second."""

    width: int
    height: int
    boxes: dict[int, Point]
    routes: dict[Link, list[Point]]


def lay_out(links: Iterable[Link]) -> list[Drawing]:
    """A link that a longer way implies is left out. One that closes a cycle runs from right to left."""
    return [_draw(group) for group in _groups(sorted({link for link in links if link[0] != link[1]}))]


def _groups(links: list[Link]) -> list[list[Link]]:
    members = {box: {box} for link in links for box in link}
    for one, other in links:
        if members[one] is not members[other]:
            joined = members[one] | members[other]
            members |= dict.fromkeys(joined, joined)
    groups = defaultdict(list)
    for link in links:
        groups[id(members[link[0]])].append(link)
    return list(groups.values())


def _draw(links: list[Link]) -> Drawing:
    forward, backward = _without_cycles(links)
    spans = {link: link for link in forward} | {link: (link[1], link[0]) for link in backward}
    column_of = _column_numbers(list(spans.values()))
    columns: list[list[_Slot]] = [[] for _ in range(max(column_of.values()) + 1)]
    for box in sorted(column_of):
        columns[column_of[box]].append(box)
    before: _Neighbours = defaultdict(list)
    after: _Neighbours = defaultdict(list)
    ways: dict[Link, list[_Slot]] = {}
    for link, (first, last) in spans.items():
        lanes = [(link, number) for number in range(column_of[first] + 1, column_of[last])]
        for lane in lanes:
            columns[lane[1]].append(lane)
        ways[link] = [first, *lanes, last]
        for left, right in pairwise(ways[link]):
            after[left].append(right)
            before[right].append(left)
    columns = _untangled(columns, before, after)
    middles = _middles(columns, before, after)
    lefts = {slot: number * (WIDTH + _COLUMN_GAP) for number, column in enumerate(columns) for slot in column}
    routes = {}
    for link, way in ways.items():
        points = [(lefts[slot] + side, middles[slot]) for slot in way for side in (0, WIDTH)][1:-1]
        routes[link] = points if spans[link] == link else points[::-1]
    return Drawing(
        max(lefts.values()) + WIDTH,
        max(middle + _room(slot) // 2 for slot, middle in middles.items()),
        {slot: (left, middles[slot] - HEIGHT // 2) for slot, left in lefts.items() if isinstance(slot, int)},
        routes,
    )


def _without_cycles(links: list[Link]) -> tuple[list[Link], list[Link]]:
    """The links that go forward and that no others imply, and those that would close a cycle."""
    following: dict[int, list[int]] = {box: [] for link in links for box in link}
    for one, other in links:
        following[one].append(other)
    reached: dict[int, set[int]] = {}
    entered: set[int] = set()
    forward: list[Link] = []
    backward: list[Link] = []

    def visit(box: int) -> None:
        entered.add(box)
        for other in following[box]:
            if other not in entered:
                visit(other)
        onward = [other for other in following[box] if other in reached]
        implied = {far for other in onward for far in reached[other]}
        forward.extend((box, other) for other in onward if other not in implied)
        backward.extend((box, other) for other in following[box] if other not in reached)
        reached[box] = implied.union(onward)

    for box in following:
        if box not in entered:
            visit(box)
    return forward, backward


def _column_numbers(links: list[Link]) -> dict[int, int]:
    """Each box as far left as it can be, unless moving it right shortens more links than it lengthens."""
    before, after = defaultdict(list), defaultdict(list)
    for one, other in links:
        before[other].append(one)
        after[one].append(other)
    order = list(TopologicalSorter(before).static_order())
    numbers: dict[int, int] = {}
    for box in order:
        numbers[box] = max((numbers[one] + 1 for one in before[box]), default=0)
    for box in reversed(order):
        if len(after[box]) > len(before[box]):
            numbers[box] = min(numbers[one] for one in after[box]) - 1
    return numbers


def _untangled(columns: list[list[_Slot]], before: _Neighbours, after: _Neighbours) -> list[list[_Slot]]:
    """Sort each column by where its neighbours are, to and fro, and keep the order with the fewest crossings."""
    rows = {slot: row for column in columns for row, slot in enumerate(column)}
    tries = []
    for sweep in range(_SWEEPS):
        neighbours, step = (after, -1) if sweep % 2 else (before, 1)
        for column in columns[::step]:
            wanted = {slot: _mean([rows[one] for one in neighbours[slot]] or [rows[slot]]) for slot in column}
            column.sort(key=wanted.__getitem__)
            rows |= {slot: row for row, slot in enumerate(column)}
        crossings = sum(_crossings(column, after, rows) for column in columns)
        tries.append((crossings, [list(column) for column in columns]))
        if not crossings:
            break
    return min(tries, key=lambda one: one[0])[1]


def _crossings(column: list[_Slot], after: _Neighbours, rows: dict[_Slot, int]) -> int:
    ends: list[int] = []
    total = 0
    for slot in column:
        for end in sorted(rows[one] for one in after[slot]):
            place = bisect_right(ends, end)
            total += len(ends) - place
            ends.insert(place, end)
    return total


def _middles(columns: list[list[_Slot]], before: _Neighbours, after: _Neighbours) -> dict[_Slot, int]:
    """The height of each slot: level with its neighbours, as far as its column has room."""
    middles: dict[_Slot, float] = {slot: 0 for column in columns for slot in column}
    for neighbours, step in ((before, 1), (after, -1), (before, 1), (after, -1), (before, 1)):
        for column in columns[::step]:
            wanted = [_mean([middles[one] for one in neighbours[slot]] or [middles[slot]]) for slot in column]
            middles.update(zip(column, _spread(column, wanted), strict=True))
    top = min(middle - _room(slot) / 2 for slot, middle in middles.items())
    return {slot: round(middle - top) for slot, middle in middles.items()}


def _spread(column: list[_Slot], wanted: list[float]) -> list[float]:
    """Slots that would overlap are joined in a block, which sits where its members want on average."""
    offsets = [0.0]
    for upper, lower in pairwise(column):
        offsets.append(offsets[-1] + (_room(upper) + _room(lower)) / 2)
    blocks: list[list[float]] = []
    for wish, offset in zip(wanted, offsets, strict=True):
        blocks.append([wish - offset])
        while len(blocks) > 1 and _mean(blocks[-2]) > _mean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    starts = [start for block in blocks for start in [_mean(block)] * len(block)]
    return [start + offset for start, offset in zip(starts, offsets, strict=True)]


def _room(slot: _Slot) -> int:
    return HEIGHT + _ROW_GAP if isinstance(slot, int) else _ROW_GAP


def _mean(values: list[int] | list[float]) -> float:
    return sum(values) / len(values)
