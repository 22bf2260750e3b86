"""The plainest YAML, which nearly all front matter is. Reading it takes a fraction of a parser's time."""

import re

_LONGEST = 1000  # Below every limit of YAML's and of ours.
_QUOTED = r'"[^"\\\n]*+"'
_BARE = r"(?!(?:null|Null|NULL)\n)[A-Za-z0-9][^:#\n]*+(?<! )"
_TEXT = f"(?:{_QUOTED}|{_BARE})"
_PAIR = re.compile(
    rf"([A-Za-z][\w-]*+):"
    rf"(?: ({_TEXT})| \[({_QUOTED}(?:, {_QUOTED})*+)\]|((?:\n  - {_TEXT})++))\n"
)

Flat = dict[str, str | list[str]]


def read_flat(text: str) -> Flat | None:
    """Texts and lists of texts, by key. None for anything else, right or wrong, which is for `Document` to judge."""
    if len(text) > _LONGEST or not text.replace("\n", "").isprintable():
        return None
    found: Flat = {}
    position = 0
    while position < len(text):
        if not (pair := _PAIR.match(text, position)):
            return None
        key, single, inline, items = pair.groups()
        if key in found:
            return None
        if single:
            found[key] = _unquoted(single)
        elif inline:
            found[key] = inline.split('"')[1::2]
        else:
            found[key] = [_unquoted(item) for item in items.split("\n  - ")[1:]]
        position = pair.end()
    return found


def _unquoted(text: str) -> str:
    return text[1:-1] if text[0] == '"' else text
