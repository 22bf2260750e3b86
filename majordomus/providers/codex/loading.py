"""How Codex finds what it loads."""

import re
from collections.abc import Callable
from typing import Any

from majordomus.providers.codex.settings import find_settings
from majordomus.providers.loading import Choices, Loading, Start, servers_in, switched_off
from majordomus.providers.parts import SHARED_INSTRUCTIONS, Hooks

OVERRIDE = "AGENTS.override.md"
DEFAULT_LIMIT = 32_768
_SERVERS = "mcp_servers"


def _choose(start: Start) -> Choices:
    project = [start.settings(path) for path in reversed(start.in_chain(".codex/config.toml"))]
    settings = find_settings(start.root, start.root, Hooks())
    files = project
    if start.personal:
        managed, _, *weaker = settings.strongest_first
        files = [managed, *project, *weaker]
    settings = settings._replace(strongest_first=files)
    limit = settings.instruction_limit()
    return Choices(
        [[OVERRIDE, SHARED_INSTRUCTIONS, *settings.fallback_files(personal=True)]],
        limit=DEFAULT_LIMIT if limit is None else limit,
        servers=servers_in(project, _SERVERS, switched_off(files, _SERVERS)),
    )


def _is_manual_skill(header: dict[str, Any], beside: Callable[[str], str | None]) -> bool:
    return bool(re.search(r"(?m)^[^#\n]*allow_implicit_invocation: *false", beside("agents/openai.yaml") or ""))


LOADING = Loading(_choose, merges_skills=False, is_manual_skill=_is_manual_skill)
