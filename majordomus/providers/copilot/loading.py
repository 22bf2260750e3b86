"""How Copilot CLI finds what it loads."""

from majordomus.providers.copilot.settings import DISABLED_SERVERS, OWN_SERVERS, SHARED_SERVERS, find_settings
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

_GROUPS = [[SHARED_INSTRUCTIONS], ["CLAUDE.md"], ["GEMINI.md"]]
_ON_TOUCH = [*_GROUPS, [".claude/CLAUDE.md"], [".github/copilot-instructions.md"]]


def _choose(start: Start) -> Choices:
    settings = [start.settings(".github/copilot/settings.json", comments=True)]
    if start.personal:
        settings.append(start.settings(".github/copilot/settings.local.json", comments=True))
        settings.append(find_settings(start.root, start.root).user)
    files = []
    for folder in reversed(start.chain):
        shared, own = within(folder, SHARED_SERVERS), within(folder, OWN_SERVERS)
        files.append(start.settings(own if start.text(shared) is None else shared, comments=True))
    return Choices(_GROUPS, _ON_TOUCH, servers=servers_in(files, mcp_json.KEY, names_in(settings, DISABLED_SERVERS)))


LOADING = Loading(
    _choose,
    import_hops=5,
    no_imports_in=("GEMINI.md",),
    merges_equal_files=True,
    excluded_as=("coding-agent", "cloud-agent"),
    sends_rules_without_globs=True,
    skills=SkillSearch((".claude/skills",), at_any_depth=True, is_manual=manual_by_header),
)
