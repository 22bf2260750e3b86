"""What reading every agent's transcript has in common. One may be hundreds of megabytes, nearly all tool results.

So lines are found by the bytes that the agent writes in them, and only those are parsed.
"""

import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.formats.json_lines import newest_first
from majordomus.providers.outside import Recollection

Line = dict[str, Any]

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # Not JSON, or not of the usual shape.
_BLOCK, _LONGEST_LINE = 1 << 18, 8 << 20  # A prompt's line may hold a pasted image.
_MOST_LINES, _MOST_BYTES = 3000, 12 << 20  # Parsed from each end of the file.
_TAIL_LINES, _TAIL_BYTES = 1000, 16 << 20
_OURS = "majordomus:"  # The sentence that wakes an agent arrives as a prompt.


class Findings:
    """What a provider's reader has found so far."""

    def __init__(self, not_typed: tuple[str, ...]) -> None:
        """`not_typed` are the beginnings of what the agent itself sends in the user's name."""
        self._not_typed = (*not_typed, _OURS)
        self.requests: list[str] = []
        self.queued: list[str] = []  # Typed, and not yet given to the model.
        self.todos: dict[str, tuple[str, str]] = {}

    def add_request(self, *parts: str) -> None:
        if typed := [part.strip() for part in parts if part.strip() and not part.lstrip().startswith(self._not_typed)]:
            self.requests.append("\n".join(typed))

    def add_answer(self, question: str, answer: str) -> None:
        self.requests.append(f"(To the agent's question “{question}”) {answer}")

    def set_todos(self, items: Iterable[tuple[str, str]]) -> None:
        self.todos = {str(number): (state.strip(), text.strip()) for number, (state, text) in enumerate(items)}


def last_said(path: str, holding: bytes, words_in: Callable[[Line], str]) -> str:
    """The agent's last reply. Only the end of the file is read."""
    for line in islice(newest_first(path, holding, _TAIL_BYTES), _TAIL_LINES):
        with suppress(*_DAMAGE):
            if words := words_in(line).strip():
                return words
    return ""


def recollect(
    path: str, needles: Sequence[bytes], read: Callable[[Line, Findings], None], found: Findings, last_words: str
) -> Recollection:
    """`read` is given each line that holds a needle, the oldest first. Of too many, those in the middle are lost."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{path}: not a regular file")
        lines, is_whole = _from_both_ends(descriptor, range(0, status.st_size, _BLOCK), needles)
    finally:
        os.close(descriptor)
    for line in lines:
        with suppress(*_DAMAGE):
            read(json.loads(line), found)
    for text in found.queued:
        found.add_request(text)
    return Recollection(found.requests, list(found.todos.values()), last_words, is_whole)


def _from_both_ends(descriptor: int, blocks: range, needles: Sequence[bytes]) -> tuple[list[bytes], bool]:
    first, read = _until_full(_lines_from(descriptor, start, needles) for start in blocks)
    last, also_read = _until_full(_lines_from(descriptor, start, needles)[::-1] for start in blocks[read:][::-1])
    return [*first, *reversed(last)], read + also_read == len(blocks)


def _until_full(blocks: Iterable[list[bytes]]) -> tuple[list[bytes], int]:
    """The blocks' lines up to the limits, and how many blocks were read."""
    kept: list[bytes] = []
    size = read = 0
    for lines in blocks:
        kept += lines
        size, read = size + sum(map(len, lines)), read + 1
        if len(kept) >= _MOST_LINES or size >= _MOST_BYTES:
            break
    return kept, read


def _lines_from(descriptor: int, start: int, needles: Sequence[bytes]) -> list[bytes]:
    """Of the lines that begin in the block at `start`, those that hold a needle."""
    block = os.pread(descriptor, _BLOCK, start - 1) if start else b"\n" + os.pread(descriptor, _BLOCK - 1, 0)
    if (first := block.find(b"\n")) < 0:
        return []
    text = b"".join([block[first:], *_rest_of_line(descriptor, start + _BLOCK - 1), b"\n"])
    spans = set()
    for needle in needles:
        begin = len(text)
        while (found := text.rfind(needle, 0, begin)) >= 0:  # CPython searches this text twice as fast backwards.
            begin = text.rindex(b"\n", 0, found) + 1
            spans.add((begin, text.index(b"\n", found)))
    return [text[begin:end] for begin, end in sorted(spans)]


def _rest_of_line(descriptor: int, start: int, step: int = 1 << 15) -> Iterator[bytes]:
    for offset in range(start, start + _LONGEST_LINE, step):
        piece = os.pread(descriptor, step, offset).partition(b"\n")[0]
        yield piece
        if len(piece) < step:
            return
