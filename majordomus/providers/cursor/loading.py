"""How Cursor finds what it loads, by its documentation."""

from majordomus.providers.formats import mcp_json
from majordomus.providers.loading import Choices, Loading, SkillSearch, Start, manual_by_header, servers_in
from majordomus.providers.parts import SHARED_INSTRUCTIONS


def _choose(start: Start) -> Choices:
    servers = servers_in([start.settings(".cursor/mcp.json", comments=True)], mcp_json.KEY)
    return Choices([[SHARED_INSTRUCTIONS], ["CLAUDE.md"]], [[SHARED_INSTRUCTIONS]], servers=servers)


LOADING = Loading(
    _choose,
    skills=SkillSearch(
        (".claude/skills", ".codex/skills"), on_touch=True, needs=("name", "description"), is_manual=manual_by_header
    ),
)
