"""Fitting a transcript's words into a few kilobytes, with credentials held back."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from majordomus.credentials import credential_in
from majordomus.text import one_line, quoted

WITHHELD = "[withheld]"
_KEY_BLOCK = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY.*?(?:-----END [A-Z0-9 ]{0,40}-----|\Z)", re.DOTALL)
_CONTEXT = 250  # How far before a value its name, or its command, may stand.
_RUN = 10  # Words that are judged together first, which is quicker.
_OPENS_A_QUOTE = re.compile(r"""(?:^|[=:])(["'])[^"']*$""")
_SENTENCE = re.compile(r"\S.{0,300}?(?:[.!?](?= )|$)|\S.{0,300}(?= )|\S{1,300}")
_BINDING = re.compile(
    r"(?i)n['\u2019]t\b|\b(?:never|not|no|dont|must|only|always|avoid|without|keep|leave|instead|unless|important)\b"
)
_FIRST_REQUESTS, _LAST_REQUESTS, _MOST_CHARACTERS = 200, 600, 100_000  # What is looked at, to bound the time.
_MOST_WITHHELD = 300
_LINE_COST = 16  # A label, its quotes, and a mark of a cut.


class _Sentence(NamedTuple):
    rank: float  # The lowest is kept first.
    from_the_last: int
    place: int
    text: str


def size_of(text: str) -> int:
    """In bytes, as a briefing quotes it."""
    return len(quoted(text, len(text) + 1).encode())


def excerpt(text: str, most_bytes: int) -> str:
    """One line. A long text keeps its start and its end."""
    line = _safe(text, most_bytes * 2)
    half = len(line) // 2
    short = line
    while size_of(short) > most_bytes:
        half = half * 9 // 10
        short = f"{line[:half]} … {line[-half:]}"
    return short


def fit_requests(requests: Sequence[str], most_bytes: int) -> list[str]:
    """One line for each that is kept, in order. Where they do not all fit, they are cut by the sentence."""
    if len(requests) > _FIRST_REQUESTS + _LAST_REQUESTS:
        requests = [*requests[:_FIRST_REQUESTS], *requests[-_LAST_REQUESTS:]]
    lines = _safe_requests(requests)
    last = len(lines) - 1
    if sum(size_of(line) + _LINE_COST for line in lines) <= most_bytes:
        return lines
    split = [_SENTENCE.findall(line) for line in lines]
    ranked = (one for number, texts in enumerate(split) for one in _ranked(texts, last - number, number in (0, last)))
    kept: dict[int, set[int]] = {}
    for sentence in sorted(ranked):
        number = last - sentence.from_the_last
        cost = size_of(sentence.text) + 3 + (0 if number in kept else _LINE_COST)
        if cost <= most_bytes:
            most_bytes -= cost
            kept.setdefault(number, set()).add(sentence.place)
    return [_joined(split[number], places) for number, places in sorted(kept.items())]


def _safe_requests(requests: Sequence[str]) -> list[str]:
    """Holding credentials back is slow. So after many, the older requests are left out, but for the first."""
    last, share = len(requests) - 1, max(400, _MOST_CHARACTERS // max(1, len(requests)))
    lines, withheld = [], 0
    for number in range(last, -1, -1):
        if number == 0 or withheld < _MOST_WITHHELD:
            lines.append(_safe(requests[number], max(share, 20_000) if number in (0, last) else share))
            withheld += lines[-1].count(WITHHELD)
    return lines[::-1]


def _ranked(sentences: list[str], from_the_last: int, is_first_or_last: bool) -> Iterator[_Sentence]:
    """Rank a request's sentences: those near its two ends first, and those that sound like a constraint sooner."""
    binding = {place for place, text in enumerate(sentences) if _BINDING.search(text)}

    def order(place: int) -> tuple[bool, bool, int]:
        return place > 0, place not in binding, min(place, len(sentences) - place)

    spent = 0
    for place in sorted(range(len(sentences)), key=order):
        spent += len(sentences[place])
        rank = max(spent, 100) / (8 if place in binding else 1)
        yield _Sentence(0 if is_first_or_last and spent <= 600 else rank, from_the_last, place, sentences[place])


def _joined(sentences: list[str], kept: set[int]) -> str:
    shown = (place for place in range(len(sentences)) if place in kept or place - 1 in kept or place == 0)
    return " ".join(sentences[place] if place in kept else "…" for place in shown)


def _safe(text: str, most_characters: int) -> str:
    """Withhold credentials, then cut the middle. Cutting first could part a value from the name that reveals it."""
    text, half = _KEY_BLOCK.sub(WITHHELD, text), most_characters // 2
    if len(text) <= most_characters + 2 * _CONTEXT:
        return _without_credentials(text)
    start, end = _without_credentials(text[: half + _CONTEXT]), _without_credentials(text[-half - _CONTEXT :])
    return f"{start[:-_CONTEXT]} … {end[_CONTEXT:]}".strip()


def _without_credentials(text: str) -> str:
    """Withhold only the credential's words, since the sentence around it may be a constraint."""
    line = one_line(text, len(text) + 1)
    if not credential_in(line):
        return line
    kept, open_quote = "", ""
    words = line.split(" ")
    for first in range(0, len(words), _RUN):
        run = words[first : first + _RUN]
        is_suspect = credential_in(" ".join([kept[-_CONTEXT:], *run]))
        for word in run:
            if open_quote:  # A quoted value goes on to its closing quote.
                open_quote = "" if open_quote in word else open_quote
            elif is_suspect and credential_in(f"{kept[-_CONTEXT:]} {word}"):
                kept += f" {WITHHELD}"
                opening = _OPENS_A_QUOTE.search(word)
                open_quote = opening[1] if opening else ""
            else:
                kept += f" {word}"
    return WITHHELD if credential_in(kept) else kept.strip()
