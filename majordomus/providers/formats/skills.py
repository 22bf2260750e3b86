"""What several agents make of a SKILL.md, and of the front matter that commands share with it."""

import re
from collections.abc import Mapping
from typing import Any

# Each grants something, or holds something back, in the agents that know it.
_BINDING_KEYS = ("allowed-tools", "disallowed-tools", "tools", "permission", "hooks", "context", "paths", "globs")
_MODE_KEYS, _USUAL_MODES = ("agent", "mode"), ("agent", "build")
_INLINE_SHELL = re.compile(r"(?m)(?<!\S)!`[^`\n]+`|^```!")


def is_set(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on")


def binding_key(header: Mapping[str, Any]) -> str | None:
    """A key that would mean more, or less, to another agent."""
    keys = [key for key in _BINDING_KEYS if header.get(key) is not None]
    keys += [key for key in _MODE_KEYS if header.get(key) and header[key] not in _USUAL_MODES]
    if not is_set(header.get("user-invocable", True)):
        keys.append("user-invocable")
    return keys[0] if keys else None


def runs_commands(body: str) -> bool:
    """Claude Code runs them as it loads the skill. To the others they are text."""
    return bool(_INLINE_SHELL.search(body))
