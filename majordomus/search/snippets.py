"""Where in a text the words were found. The index cannot say: it holds the text in another form."""

import functools
import re
import unicodedata

from majordomus.state.search_schema import UNSPACED

_LETTER = rf"[^\W_{UNSPACED}]"
_BEFORE = 40


def snippet(text: str, sought: str, length: int) -> str:
    """One line of about that length, from the start or else around the first find. `…` shows each cut."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    found = _pattern(sought).search(_plain(line))
    start = 0
    if found and found.end() > length - _BEFORE and len(line) > length:
        start = max(0, found.start() - _BEFORE)
        start = line.find(" ", start, found.start()) + 1 or start
    end = start + length
    return f"{'…' if start else ''}{line[start:end]}{'…' if end < len(line) else ''}"


def marked(text: str, sought: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a find."""
    pieces, end = [], 0
    for found in _pattern(sought).finditer(_plain(text)):
        pieces += [(text[end : found.start()], False), (text[found.start() : found.end()], True)]
        end = found.end()
    return [*pieces, (text[end:], False)]


def _pattern(sought: str) -> re.Pattern[str]:
    phrases = []
    for word in _plain(unicodedata.normalize("NFC", sought)).split():
        if parts := re.findall(f"{_LETTER}+|[{UNSPACED}]", word):
            at_a_start = f"(?<!{_LETTER})" if re.match(_LETTER, parts[0]) else ""
            phrases.append(at_a_start + r"[\W_]*".join(map(re.escape, parts)))
    return re.compile("|".join(sorted(phrases, key=len, reverse=True)) or "(?!)")


def _plain(text: str) -> str:
    """Without case or accents, and with each character in its place."""
    return text.lower() if text.isascii() else "".join(map(_plain_character, text))


@functools.lru_cache(10_000)
def _plain_character(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return (base if base.isascii() else character).lower()[0]
