"""How a repository's settings switch an MCP server off for Copilot CLI."""

from majordomus.providers.copilot.settings import find_settings
from majordomus.providers.parts import Setting

_KEY = "disabledMcpServers"


def restriction(root: str, name: str) -> str | None:
    files = [file for file in find_settings(root, root).project if name in file.items(_KEY)]
    return f"switched off by `{_KEY}` in {files[0].name}" if files else None


def switch_off(name: str) -> Setting:
    return Setting(".github/copilot/settings.json", (_KEY,), name, item=name)
