"""Wording helpers, and the quoting that keeps one session's text from steering another."""

import os
from collections.abc import Sequence

_SPACES = "\n\t\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_HARMLESS = f"{_SPACES}\u200c\u200d"  # These two join the letters of some scripts, and emoji.
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def one_line(text: str, limit: int = 200) -> str:
    """Printable characters on one line, so no escape, heading or bidi control survives."""
    line = " ".join(text.split())
    if len(line) > limit:
        line = line[: limit - 1] + "…"
    return line if line.isprintable() else printable(line)


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c in _HARMLESS else "\ufffd" for c in text)


def for_a_page(text: str) -> str:
    """As typed, with every kind of space. Only controls, which could hide or reorder text, are made visible."""
    if text.isprintable():
        return text
    from unicodedata import category  # Hooks do without it.

    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return "".join(
        "\ufffd" if (category(c) in ("Cc", "Cs") and c not in "\n\t") or c in _REORDERING else c for c in lines
    )


def legible(name: str) -> str:
    """A name from git or the disk as valid text, to store or show: a byte that is not UTF-8 becomes `\\xNN`."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def quoted(text: str, limit: int = 200) -> str:
    """Quote someone else's words, so that they can close neither the quotation nor a provider's wrapping tag."""
    return quoted_whole(one_line(text, limit))


def quoted_whole(text: str) -> str:
    """Like `quoted`, but nothing is cut, and spaces and line ends are kept. It is still one line."""
    plain = text if text.isprintable() else printable(text.replace("\r\n", "\n"))
    escaped = plain.replace("\\", "\\\\").replace('"', '\\"').replace("</", "<\\/").replace("\n", "\\n")
    return f'"{escaped}"'


def inert(text: str) -> str:
    """Text that an agent reads as text: never as an @file to attach, or a command to run."""
    return text.replace("\\@", "@").replace("@", "\\@").replace("!`", "!\\`").replace("!{", "!\\{")


def path_text(path: str) -> str:
    """A path or branch within a sentence: bare, unless it could pass for more of the sentence."""
    plain = len(path) <= 200 and path.isprintable() and not any(c in path for c in ' "<')
    return path if plain else quoted(path)


def tilde(path: str) -> str:
    home = os.path.expanduser("~").rstrip("/")
    return f"~{path[len(home) :]}" if home and path.startswith(f"{home}/") else path


def listing(paths: Sequence[str], limit: int = 6) -> str:
    shown = ", ".join(path_text(path) for path in paths[:limit])
    return shown if len(paths) <= limit else f"{shown} and {len(paths) - limit} more"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def ago(seconds: float) -> str:
    return f"{duration(seconds)} ago" if seconds >= 60 else "just now"


def duration(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= size:
            return f"{int(seconds // size)} {unit}"
    return f"{int(seconds)} s"
