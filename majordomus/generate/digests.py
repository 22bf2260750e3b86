"""Telling a hand edit from what a formatter or a checkout does to a file."""

import hashlib
import itertools
import json
import re

_LENGTH = 10
_CODE = re.compile(
    rb"(?ms)^( *+)(```|~~~).*?(?:^ *+\2|\Z)"  # Fenced,
    rb"|(?<=\n\n)(?:(?: {4}|\t)(?![ \t]*+(?:[-*+]|\d++[.)]) )[^\n]*\n?)+"  # or indented and not a list.
)
_LIST_INDENT = re.compile(rb"(?m)^([ \t]*+)(?:[-*+]|\d++[.)])[ \t]")
_TOKEN = re.compile(rb"""(?s)"(?:[^"\\]|\\.)*+"?|'[^'\n]*+'?|\S""")
_MARKDOWN, _DATA = (".md", ".mdc"), (".json", ".toml")


def loose_digest(content: bytes) -> str:
    """Blind to all white space."""
    return _digest(b"".join(content.removeprefix(b"\xef\xbb\xbf").split()))


def exact_digest(content: bytes) -> str:
    return _digest(content.replace(b"\r\n", b"\n"))


def fingerprint(on_disk: bytes, wanted: bytes) -> str:
    """The first half recognises the file as ours. The second says when its source has changed."""
    return loose_digest(on_disk) + exact_digest(wanted)


def value_digest(value: object) -> str:
    return _digest(json.dumps(value, sort_keys=True).encode())


def can_be_reformatted(path: str) -> bool:
    return path.lower().endswith((*_MARKDOWN, *_DATA))


def meaning_digest(path: str, content: bytes) -> str:
    """Blind only to the white space that means nothing in this kind of file."""
    text = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    if path.lower().endswith(_DATA):
        return _digest(b"\0".join(_TOKEN.findall(text)))
    if not path.lower().endswith(_MARKDOWN):
        return exact_digest(content)
    # A formatter may widen a list's indent and move its code along, but it keeps what is inside what.
    widths = map(len, _LIST_INDENT.findall(text))
    nesting = bytes(_step(last, this) for last, this in itertools.pairwise(widths))
    has_code = any(sign in text for sign in (b"```", b"~~~", b"\n\n    ", b"\n\n\t"))
    code = [_from_its_fence(found) for found in _CODE.finditer(text)] if has_code else []
    return _digest(b"\0".join([b" ".join(text.split()), nesting, *code]))


def _step(last: int, this: int) -> int:
    """From one list item's indent to the next: 0 for level, 1 for deeper, 2 for shallower. Stored digests hold it."""
    if this == last:
        return 0
    return 1 if this > last else 2


def _from_its_fence(code: re.Match[bytes]) -> bytes:
    return b"\n".join(line.removeprefix(code[1] or b"").rstrip() for line in code[0].split(b"\n"))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_LENGTH]
