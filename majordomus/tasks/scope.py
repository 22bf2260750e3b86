"""A scope as typed, turned into patterns from the repository's root."""

import os
from collections.abc import Iterable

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


def _pattern(checkout: Checkout, folder: str, entry: str) -> str:
    if not entry.strip() or len(entry) > MOST_LENGTH or any(c < " " for c in entry):
        raise Refusal(f"'{one_line(entry, 60)}' is no path: give one line of up to {MOST_LENGTH} characters")
    names = entry.split("/")
    fixed = next((index for index, name in enumerate(names) if not is_literal(name)), len(names))
    wild = [name for name in names[fixed:] if name not in ("", ".")]
    start = checkout.relative(os.path.join(folder, "/".join(names[:fixed]) or "/" * entry.startswith("/")))
    if start is None or ".." in wild:
        raise Refusal(f"{one_line(entry)}: outside this checkout; name a path inside {checkout.root}")
    if wild and entry.endswith("/") and "." in wild[-1]:
        wild.append("**")  # Without it, `*.d/` would name files.
    pattern = "/".join([start, *wild]).removeprefix("./")
    expand_braces(pattern)  # Refuses too many alternatives now, not in every hook later.
    return pattern
