"""Reading a project's own build files, none of which has to exist or be valid."""

import os
from typing import Any

from majordomus.files import read_bytes, relative_inside
from majordomus.layer.reader import Reader


def is_inside(reader: Reader, path: str) -> bool:
    return relative_inside(os.path.realpath(path), reader.root) is not None


def project_text(reader: Reader, folder: str, name: str) -> str | None:
    """None for a file that is private or outside the repository: its words would end up in a message."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return ""
    inside = relative_inside(os.path.realpath(path), reader.root)
    if not inside or not reader.is_shareable(inside):
        return None
    return (read_bytes(path) or b"").decode("utf-8-sig", "replace")


def project_toml(reader: Reader, folder: str, name: str) -> dict[str, Any] | None:
    """None for a file that is private or broken."""
    import tomllib  # It is slow to load, and most commands never need it.

    try:
        return None if (text := project_text(reader, folder, name)) is None else tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def table(value: object, *keys: str) -> dict[Any, Any]:
    """The table at these keys. Anything else there counts as an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]
