"""Names that are not UTF-8, on their way into and out of HTTP."""

import os
import re
from typing import Any

# How Python holds the bytes of a path or branch that are not UTF-8. JSON and MCP clients reject them.
_SURROGATES = re.compile("[\ud800-\udfff]")


def encodable(value: Any) -> Any:
    """The same text, or structure of texts, with U+FFFD for whatever UTF-8 cannot hold."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATES.sub("\ufffd", value)
    if isinstance(value, dict):
        return {encodable(key): encodable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [encodable(item) for item in value]
    return value


def folder_in_header(value: str) -> str:
    """Headers are decoded as Latin-1, which is what a browser sends. curl sends the path's own bytes."""
    return value if os.path.isdir(value) else os.fsdecode(value.encode("latin-1"))
