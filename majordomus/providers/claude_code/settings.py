"""The switches in Claude Code's settings."""

import glob
import os
import sys

from majordomus.providers.base import OWN_SERVER
from majordomus.providers.settings_files import SettingsFile, deciding

MANAGED_FOLDER = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"


class ClaudeCodeSettings:
    def __init__(self, root: str, main_root: str) -> None:
        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        home = os.path.expanduser("~")
        drop_ins = sorted(glob.glob(f"{glob.escape(MANAGED_FOLDER)}/managed-settings.d/*.json"), reverse=True)
        managed = [*drop_ins, f"{MANAGED_FOLDER}/managed-settings.json"]
        # A linked worktree also has the main checkout's local settings.
        self._checkouts = list(dict.fromkeys([root, main_root]))
        self._managed = [SettingsFile(path, root, managed=True) for path in managed]
        self._local = [SettingsFile(f"{folder}/.claude/settings.local.json", root) for folder in self._checkouts]
        self._project = SettingsFile(f"{root}/.claude/settings.json", root)
        self._user = SettingsFile(f"{moved or f'{home}/.claude'}/settings.json", root)
        self._state = SettingsFile(f"{moved or home}/.claude.json", root)

    def hooks_obstacle(self) -> str | None:
        if (file := deciding(self._managed, "allowManagedHooksOnly")) and file.get(bool, "allowManagedHooksOnly"):
            return file.obstacle("`allowManagedHooksOnly`")
        # The project's `false` does not undo the user's `true`, though a local one does.
        overriding = deciding([*self._managed, *self._local], "disableAllHooks")
        for file in [overriding] if overriding else [self._project, self._user]:
            if file.get(bool, "disableAllHooks"):
                return file.obstacle("`disableAllHooks`")
        return None

    def server_obstacle(self) -> str | None:
        files = [*self._managed, *self._local, self._project, self._user]
        by_name = {"serverName": OWN_SERVER}
        for file in files:
            for key, entry in (("disabledMcpjsonServers", OWN_SERVER), ("deniedMcpServers", by_name)):
                if entry in file.items(key):
                    return file.obstacle(f"it in `{key}`")
        for folder in self._checkouts:
            for key in ("disabledMcpjsonServers", "disabledMcpServers"):
                if OWN_SERVER in self._state.items("projects", folder, key):
                    return self._state.obstacle(f"it in this project's `{key}`")
        allowed = [entry for file in files for entry in file.items("allowedMcpServers")]
        by_command = {"serverCommand": [OWN_SERVER, "mcp"]}
        if (limiting := deciding(files, "allowedMcpServers")) and by_name not in allowed and by_command not in allowed:
            return limiting.obstacle("`allowedMcpServers` without it", f'add {{"serverName": "{OWN_SERVER}"}}')
        return None
