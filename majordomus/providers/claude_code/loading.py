"""How Claude Code finds what it loads."""

from majordomus.providers.claude_code.settings import PROJECT_SWITCHES, find_settings
from majordomus.providers.formats import mcp_json
from majordomus.providers.loading import (
    Choices,
    Loading,
    SkillSearch,
    Start,
    manual_by_header,
    names_in,
    servers_in,
    within,
)
from majordomus.providers.parts import SHARED_INSTRUCTIONS


def _choose(start: Start) -> Choices:
    names = ["CLAUDE.md", ".claude/CLAUDE.md", *(["CLAUDE.local.md"] if start.personal else [])]
    groups = [[name] for name in names]
    if start.in_chain(*names):
        return Choices(groups, groups, servers=_servers(start))
    on_touch = [[names[0], SHARED_INSTRUCTIONS], *groups[1:]]
    return Choices([[SHARED_INSTRUCTIONS], [f".claude/{SHARED_INSTRUCTIONS}"]], on_touch, servers=_servers(start))


def _servers(start: Start) -> dict[str, str]:
    # The root's settings.json is not read from a subfolder.
    settings = [start.settings(within(start.folder, ".claude/settings.json"))]
    off = []
    if start.personal:
        own = find_settings(start.root, start.root)
        settings += [*own.managed, start.settings(".claude/settings.local.json"), own.user]
        for key in PROJECT_SWITCHES:
            off += names_in([own.state], "projects", start.root, key)
    files = [start.settings(path) for path in reversed(start.in_chain(".mcp.json"))]
    return servers_in(files, mcp_json.KEY, [*off, *names_in(settings, "disabledMcpjsonServers")])


LOADING = Loading(
    _choose,
    import_hops=4,
    imports_in_rules=True,
    imports_stay_below=True,
    strips_comments=True,
    reads_a_file_once=True,
    unshared_file=".claude/CLAUDE.md",
    skills=SkillSearch(on_touch=True, named_by_folder=True, is_manual=manual_by_header),
)
