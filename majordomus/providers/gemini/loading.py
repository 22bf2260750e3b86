"""How Gemini CLI finds what it loads. It reads `.gemini/` only in the folder where it starts."""

from majordomus.providers.formats import mcp_json
from majordomus.providers.gemini.settings import find_settings
from majordomus.providers.loading import Choices, Loading, SkillSearch, Start, names_in, servers_in, within
from majordomus.providers.settings_files import readable_value


def _choose(start: Start) -> Choices:
    project = start.settings(within(start.folder, ".gemini/settings.json"), comments=True)
    settings = find_settings(start.root)
    files = [project]
    if start.personal:
        files = [project if file is settings.project else file for file in settings.strongest_first]
    names = [*settings._replace(strongest_first=files).context_files(personal=True), "GEMINI.md"]
    groups = [[name] for name in dict.fromkeys(names)]
    servers = servers_in([project], mcp_json.KEY, names_in(files, "mcp", "excluded"))
    allowed = names_in(files, "mcp", "allowed") or servers  # An empty list sets no limit.
    switches = [settings.enablement] if start.personal else []
    on = [name for name in servers if name in allowed and readable_value(switches, name, "enabled") is not False]
    return Choices(groups, groups, servers={name: servers[name] for name in on})


LOADING = Loading(
    _choose,
    import_hops=5,
    skills=SkillSearch(from_chain=False, needs=("name", "description")),
    commands_from_chain=False,
)
