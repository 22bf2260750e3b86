"""How Codex finds what it loads."""

from collections.abc import Callable, Mapping
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.codex.settings import find_settings
from majordomus.providers.codex.skills import MANUAL_FILE
from majordomus.providers.loading import Choices, Loading, SkillSearch, Start, servers_in, switched_off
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


def _is_manual_skill(header: Mapping[str, Any], beside: Callable[[str], str | None]) -> bool:
    try:
        return MANUAL_FILE.is_manual((beside(MANUAL_FILE.path) or "").encode(errors="replace"))
    except Refusal:
        return False


LOADING = Loading(
    _choose, skills=SkillSearch(at_any_depth=True, needs=("description",), merges=False, is_manual=_is_manual_skill)
)
