"""How Cursor finds what it loads, by its documentation."""

from majordomus.providers.formats import mcp_json
from majordomus.providers.loading import Choices, Loading, Start, manual_by_header, servers_in
from majordomus.providers.parts import SHARED_INSTRUCTIONS


def _choose(start: Start) -> Choices:
    servers = servers_in([start.settings(".cursor/mcp.json", comments=True)], mcp_json.KEY)
    return Choices([[SHARED_INSTRUCTIONS], ["CLAUDE.md"]], [[SHARED_INSTRUCTIONS]], servers=servers)


LOADING = Loading(_choose, borrowed_skills=(".claude/skills",), skills_on_touch=True, is_manual_skill=manual_by_header)
