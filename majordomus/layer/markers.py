"""The comments that delimit a generated block."""

from typing import NamedTuple

from majordomus.errors import Refusal

BEGIN, END = "majordomus:begin", "majordomus:end"
FORMAT = 1


class Span(NamedTuple):
    """A block within a text, from `start` to `end`. The last line end is not part of it."""

    start: int
    end: int
    digest: str
    body: str


def marker_in(line: str) -> str | None:
    """BEGIN or END, if the line is one of our comments."""
    words = line.lstrip("\ufeff").split(None, 2)
    return words[1] if len(words) > 1 and words[0] in ("#", "<!--") and words[1] in (BEGIN, END) else None


def find_block(text: str, name: str) -> Span | None:
    if BEGIN not in text and END not in text:
        return None
    found: list[tuple[int, int, str]] = []
    position = 0
    for number, line in enumerate(text.split("\n"), 1):
        if marker := marker_in(line):
            if len(found) == 2 or marker != (BEGIN, END)[len(found)]:
                raise Refusal(f"{name}:{number}: a stray {marker} marker; keep one block, or delete both lines")
            found.append((number, position, line))
        position += len(line) + 1
    if not found:
        return None
    if len(found) == 1:
        raise Refusal(f"{name}:{found[0][0]}: the block has no {END} line; restore it, or delete the block")
    (number, start, opening), (_, last, closing) = found
    _, _, version, digest, *_ = [*opening.split(), "", ""]
    if version[1:].isdecimal() and int(version[1:9]) > FORMAT:
        raise Refusal(f"{name}:{number}: the block is from a newer release; upgrade majordomus")
    body = text[start + len(opening) + 1 : last]
    if opening.startswith("\ufeff"):
        start += 1
    return Span(start, last + len(closing.removesuffix("\r")), digest, body)
