"""What a repository's settings keep Claude Code from doing with an MCP server."""

import re
from fnmatch import fnmatchcase

from majordomus.providers.claude_code.settings import disabling_key, find_settings


def restriction(root: str, name: str) -> str | None:
    settings = find_settings(root, root)
    in_tool_names = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    for file in (settings.project, *settings.local):
        if key := disabling_key(file, name):
            return f"switched off by `{key}` in {file.name}"
        if any(_covers(str(rule), f"mcp__{in_tool_names}") for rule in file.items("permissions", "deny")):
            return f"limited by `permissions.deny` in {file.name}"
    return None


def _covers(rule: str, server: str) -> bool:
    """A rule names a server or one of its tools, and may have a `*` in either."""
    return rule.startswith(f"{server}__") or fnmatchcase(server, "__".join(rule.split("__")[:2]))
