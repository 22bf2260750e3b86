"""Telling a hand edit from what a formatter or a checkout does to a file."""

import hashlib
import json
import re

from majordomus.generate.styles import MARKDOWN, SCRIPTS, YAML, unstyled

_LENGTH = 10
_CODE = re.compile(
    rb"(?ms)^( *+)(```|~~~).*?(?:^ *+\2|\Z)"  # Fenced,
    rb"|(?<=\n\n)(?:(?: {4}|\t)(?![ \t]*+(?:[-*+]|\d++[.)]) )[^\n]*\n?)+"  # or indented and not a list.
)
_LIST_INDENT = re.compile(rb"\n([ \t]*+)(?:[-*+]|\d++[.)])[ \t]")
_TOKEN = re.compile(rb"""(?s)"(?:[^"\\]|\\.)*+"?|'[^'\n]*+'?|\S""")
_DATA = (".json", ".toml")


def loose_digest(content: bytes) -> str:
    """A digest that ignores all white space."""
    return _digest(content.removeprefix(b"\xef\xbb\xbf").translate(None, b" \t\n\r\v\f"))


def exact_digest(content: bytes) -> str:
    return _digest(content.replace(b"\r\n", b"\n"))


def fingerprint(on_disk: bytes, wanted: bytes, path: str = "") -> str:
    """The first half recognises the file as ours. The second says when its source has changed."""
    return loose_digest(unstyled(path, on_disk)) + exact_digest(wanted)


def recognises(digest: str, path: str, content: bytes) -> bool:
    """Whether a fingerprint is this content's, however formatted. Release 0.1.0 took it of the content as styled."""
    return any(digest.startswith(loose_digest(form)) for form in (unstyled(path, content), content))


def is_made_from(digest: str, wanted: bytes) -> bool:
    """Whether a fingerprint was taken while the source gave this output."""
    return digest.endswith(exact_digest(wanted))


def value_digest(value: object) -> str:
    return _digest(json.dumps(value, sort_keys=True).encode())


def can_be_reformatted(path: str) -> bool:
    return path.lower().endswith((*MARKDOWN, *_DATA))


def may_be_formatted(path: str) -> bool:
    return can_be_reformatted(path) or path.lower().endswith((*SCRIPTS, *YAML))


def meaning_digest(path: str, content: bytes) -> str:
    """A digest that ignores the style and white space that have no meaning in this kind of file."""
    plain = unstyled(path, content)
    return _digest(_outline(plain)) if path.lower().endswith(YAML) else layout_digest(path, plain)


def _outline(text: bytes) -> bytes:
    """Each line of YAML with its depth, whatever the width of an indent. A list may stand level with its key."""
    lines, widths = [], [0]
    for line in filter(bytes.strip, text.split(b"\n")):
        words = line.lstrip()
        width = len(line) - len(words) + words.startswith(b"- ")
        while widths[-1] > width:
            widths.pop()
        if widths[-1] < width:
            widths.append(width)
        lines.append(b"%d %b" % (len(widths), words.rstrip()))
    return b"\n".join(lines)


def layout_digest(path: str, content: bytes) -> str:
    """A digest that ignores the white space that has no meaning in this kind of file."""
    text = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    if path.lower().endswith(_DATA):
        return _digest(b"\0".join(_TOKEN.findall(text)))
    if not path.lower().endswith(MARKDOWN):
        return exact_digest(content)
    # A formatter may widen a list's indent and move its code along, but it keeps what is inside what.
    widths = list(map(len, _LIST_INDENT.findall(b"\n" + text)))
    nesting = bytes(map(_step, widths, widths[1:]))
    has_code = b"```" in text or b"~~~" in text or b"\n\n    " in text or b"\n\n\t" in text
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
