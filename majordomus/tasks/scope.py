"""A scope as typed, turned into patterns from the repository's root."""

import os
import re
from collections.abc import Iterable, Sequence

from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout
from majordomus.globs import expand_braces, is_literal
from majordomus.text import one_line

MOST_PATTERNS = 1000
MOST_LENGTH = 500


def normalise_scope(checkout: Checkout, folder: str, typed: Iterable[str]) -> list[str]:
    patterns = list(dict.fromkeys(_pattern(checkout, folder, entry) for entry in typed))
    if len(patterns) > MOST_PATTERNS:
        raise Refusal(f"the scope has more than {MOST_PATTERNS:,} entries; name folders or globs instead")
    return patterns


def with_swallowed_intent(folder: str, intent: str, typed: Sequence[str]) -> tuple[str, Sequence[str]]:
    """`--scope` takes every word after it, so an intent that was typed last arrives as a path."""
    if not intent and len(typed) > 1 and _is_sentence(folder, typed[-1]):
        return typed[-1], typed[:-1]
    return intent, typed


def _is_sentence(folder: str, entry: str) -> bool:
    """Words with spaces, of which not even the first folder exists, and which name no kind of file."""
    first = entry.partition("/")[0]
    has_extension = re.fullmatch(r"[^/]*\.\w+", entry) and len(entry.split()) < 3
    is_named = os.path.lexists(os.path.join(folder, first)) or not is_literal(first) or entry.endswith("/")
    return " " in first.strip() and not (is_named or has_extension)


def _starting_folder(checkout: Checkout, folder: str, entry: str, fixed: str) -> str:
    """A path starts at the current folder, unless it plainly starts at the root."""
    here, first = checkout.relative(folder), fixed.partition("/")[0]
    if here in (None, ".") or first in ("", ".", "..") or os.path.lexists(os.path.join(folder, first)):
        return folder
    if f"{fixed}/".startswith(f"{here}/"):
        return checkout.root
    if os.path.lexists(os.path.join(checkout.root, first)):
        above = os.path.relpath(checkout.root, os.path.realpath(folder))
        remedy = f"write {above}/{one_line(entry)} for that one, or ./{one_line(entry)} for a new one here"
        raise Refusal(f"{one_line(first)} is not in {here}, but is at the root; {remedy}")
    return folder


def _pattern(checkout: Checkout, folder: str, entry: str) -> str:
    if not entry.strip() or len(entry) > MOST_LENGTH or any(c < " " for c in entry):
        raise Refusal(f"'{one_line(entry, 60)}' is no path: give one line of up to {MOST_LENGTH} characters")
    if _is_sentence(folder, entry):
        raise Refusal(f"'{one_line(entry, 60)}' reads like an intent; put that before --scope, or start a path with ./")
    names = entry.split("/")
    fixed = next((index for index, name in enumerate(names) if not is_literal(name)), len(names))
    wild = [name for name in names[fixed:] if name not in ("", ".")]
    literal = "/".join(names[:fixed])
    folder = _starting_folder(checkout, folder, entry, literal)
    start = checkout.relative(os.path.join(folder, literal or ("/" if entry.startswith("/") else "")))
    if start is None or ".." in wild:
        raise Refusal(f"{one_line(entry)}: outside this checkout; name a path inside {checkout.root}")
    if wild and entry.endswith("/") and "." in wild[-1]:
        wild.append("**")  # Without it, `*.d/` would name files.
    pattern = "/".join([start, *wild]).removeprefix("./")
    expand_braces(pattern)  # Refuses too many alternatives now, not in every hook later.
    return pattern
