"""How a repository's settings switch an MCP server off for Copilot CLI."""

from majordomus.providers.copilot.settings import DISABLED_SERVERS, find_settings
from majordomus.providers.parts import Setting


def restriction(root: str, name: str) -> str | None:
    files = [file for file in find_settings(root, root).project if name in file.items(DISABLED_SERVERS)]
    return f"switched off by `{DISABLED_SERVERS}` in {files[0].name}" if files else None


def switch_off(name: str) -> Setting:
    return Setting(".github/copilot/settings.json", (DISABLED_SERVERS,), name, item=name)
