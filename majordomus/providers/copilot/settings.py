"""The switches in Copilot CLI's settings."""

import os
from typing import NamedTuple

from majordomus.providers.copilot.sessions import own_folder
from majordomus.providers.formats import mcp_json
from majordomus.providers.parts import OWN_SERVER
from majordomus.providers.settings_files import SettingsFile, deciding

SHARED_SERVERS, OWN_SERVERS = ".mcp.json", ".github/mcp.json"  # It reads the first that exists.
DISABLED_SERVERS = "disabledMcpServers"


class CopilotSettings(NamedTuple):
    checkouts: list[str]
    project: list[SettingsFile]  # The stronger first.
    user: SettingsFile
    state: SettingsFile
    shared_servers: SettingsFile
    own_servers: SettingsFile

    def hooks_obstacle(self) -> str | None:
        file = deciding(self.project, "disableAllHooks")  # The user's leaves a repository's hooks on.
        return file.obstacle("`disableAllHooks`") if file and file.get(bool, "disableAllHooks") else None

    def server_obstacle(self) -> str | None:
        for file in (*self.project, self.user):
            if OWN_SERVER in file.items(DISABLED_SERVERS):
                return file.obstacle(f"it in `{DISABLED_SERVERS}`")
        shared, ours = self.shared_servers, (mcp_json.KEY, OWN_SERVER)
        if os.path.isfile(shared.path) and self.own_servers.find(*ours) and not shared.find(*ours):
            return f"{SHARED_SERVERS} hides {OWN_SERVERS}; copy our entry into it, or commit it and generate"
        return None

    def trust_gap(self) -> str | None:
        import shutil  # It loads three compression libraries, and only `doctor` asks this.

        if not shutil.which("copilot") or os.environ.get("COPILOT_ALLOW_ALL") == "true":
            return None  # Whoever uses it only in VS Code has nothing to trust.
        trusted = [os.path.join(one, "") for one in self.state.items("trustedFolders") if isinstance(one, str) and one]
        if any(f"{checkout}/".startswith(tuple(trusted)) for checkout in self.checkouts):
            return None
        return "Copilot CLI does not trust this folder; start `copilot` here, and have it remember the folder"


def find_settings(root: str, main_root: str) -> CopilotSettings:
    folder = own_folder(os.environ)
    state = SettingsFile(f"{folder}/config.json", root, comments=True)
    project = [f"{root}/.github/copilot/{name}" for name in ("settings.local.json", "settings.json")]
    *files, user = (SettingsFile(path, root, comments=True) for path in (*project, f"{folder}/settings.json"))
    servers = [SettingsFile(f"{root}/{name}", root, comments=True) for name in (SHARED_SERVERS, OWN_SERVERS)]
    return CopilotSettings([root, main_root], files, user, state, *servers)
