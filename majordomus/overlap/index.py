"""Among thousands of patterns, the few that could overlap a given one.

A pattern's outline says how the names of the paths that it covers start and end, and how deep those paths lie.
Each such fact is a text, and two patterns can overlap only if, for every fact that both state, one text starts
with the other. A set of patterns is an integer, with a bit for each.
"""

import functools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from majordomus.globs import names_files_only, readings

# A name's position (negative from the path's end), and which end of the name is meant.
Fact = tuple[int, str]
# A fact has several texts where the pattern has alternatives.
Outline = dict[Fact, tuple[str, ...]]
# The fixed starts of a name's alternatives, and their fixed ends read backwards.
Ends = tuple[tuple[str, ...], tuple[str, ...]]

_DEPTH: Fact = (0, "depth")


class PatternIndex:
    def __init__(self, outlines: Sequence[Outline]) -> None:
        stated: dict[Fact, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, outline in enumerate(outlines):
            for fact, texts in outline.items():
                for text in texts:
                    stated[fact][text].append(number)
        # The fact that varies most rules out most, so it is asked first.
        facts = sorted(stated, key=lambda fact: -len(stated[fact]))
        self._facts = [(fact, _Texts(stated[fact])) for fact in facts]

    def could_overlap(self, outline: Outline, among: int) -> Iterator[int]:
        """The numbers of the patterns, of the set `among`, that the outlines do not rule out."""
        for fact, known in self._facts:
            if not among:
                return
            if fact in outline:
                agreeing = 0
                for text in outline[fact]:
                    agreeing |= known.agreeing_with(text)
                among &= agreeing
        while among:
            lowest = among & -among
            yield lowest.bit_length() - 1
            among ^= lowest


class _Texts:
    """What the patterns state of one fact."""

    def __init__(self, numbers: dict[str, list[int]]) -> None:
        self._numbers = numbers
        self._sorted = sorted(numbers)
        self._lengths = sorted(set(map(len, numbers)))
        self._silent = ~_as_set([number for some in numbers.values() for number in some])
        # Bounded, since a set takes a bit for every pattern.
        self._stating = functools.lru_cache(1024)(lambda text: _as_set(numbers[text]))
        self.agreeing_with = functools.lru_cache(1024)(self._agreeing_with)

    def _agreeing_with(self, text: str) -> int:
        found = self._silent
        for length in self._lengths:
            if length >= len(text):
                break
            if text[:length] in self._numbers:
                found |= self._stating(text[:length])
        position = bisect_left(self._sorted, text)
        while position < len(self._sorted) and self._sorted[position].startswith(text):
            found |= self._stating(self._sorted[position])
            position += 1
        return found


def _as_set(numbers: list[int]) -> int:
    found = 0
    for number in numbers:
        found |= 1 << number
    return found


def outline_of_file(path: str) -> Outline:
    return _outline([_whole(name) for name in path.split("/")], files_only=True)


@functools.lru_cache(1024)
def outline_of_pattern(pattern: str) -> Outline:
    if pattern == ".":
        return {}
    names = pattern.split("/")
    if "{" not in pattern or all(map(_pairs_its_braces, names)):
        files_only = all(map(names_files_only, readings(names[-1])))
        return _outline([_ends(name) for name in names], files_only)
    # Alternatives that are nested, or span folders. A fact holds only if each of them states it.
    outlines = [
        _outline([_ends(name) for name in reading.split("/")], names_files_only(reading))
        for reading in readings(pattern)
    ]
    shared = set(outlines[0]).intersection(*outlines)
    return {fact: tuple({text for outline in outlines for text in outline[fact]}) for fact in shared}


def _pairs_its_braces(name: str) -> bool:
    before, *groups = name.split("{")
    return "}" not in before and all(group.count("}") == 1 for group in groups)


def _outline(names: list[Ends | None], files_only: bool) -> Outline:
    """None stands for `**`, beyond which no position is certain."""
    gaps = names.count(None)
    outline: Outline = {_DEPTH: ("/" * (len(names) - gaps) + ("." if files_only and not gaps else ""),)}
    from_start = range(len(names))
    from_end = range(-1, -len(names) - 1, -1) if files_only else ()
    for positions in (from_start, from_end):
        for position in positions:
            if not (name := names[position]):
                break
            outline[position, "start"], outline[position, "end"] = name
    return outline


@functools.lru_cache(1024)
def _ends(name: str) -> Ends | None:
    starts, ends = set(), set()
    for reading in readings(name):
        if reading == "**":
            return None
        # A slash after a whole name keeps `a` from agreeing with `ab`.
        runs = reading.replace("?", "*").replace("[", "*").replace("]", "*").split("*")
        close = "/" if len(runs) == 1 else ""
        starts.add(runs[0] + close)
        ends.add(runs[-1][::-1] + close)
    return tuple(starts), tuple(ends)


def _whole(name: str) -> Ends:
    return (f"{name}/",), (f"{name[::-1]}/",)
