"""The switches in Claude Code's settings."""

import glob
import os
import sys
from typing import NamedTuple

from majordomus.providers.parts import OWN_SERVER
from majordomus.providers.settings_files import SettingsFile, deciding

MANAGED_FOLDER = "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
# The lists of servers that a person has switched off, under each project in ~/.claude.json.
PROJECT_SWITCHES = ("disabledMcpjsonServers", "disabledMcpServers")


class ClaudeCodeSettings(NamedTuple):
    checkouts: list[str]
    managed: list[SettingsFile]
    local: list[SettingsFile]
    project: SettingsFile
    user: SettingsFile
    state: SettingsFile

    def hooks_obstacle(self) -> str | None:
        if (file := deciding(self.managed, "allowManagedHooksOnly")) and file.get(bool, "allowManagedHooksOnly"):
            return file.obstacle("`allowManagedHooksOnly`")
        # The project's `false` does not undo the user's `true`, though a local one does.
        overriding = deciding([*self.managed, *self.local], "disableAllHooks")
        for file in [overriding] if overriding else [self.project, self.user]:
            if file.get(bool, "disableAllHooks"):
                return file.obstacle("`disableAllHooks`")
        return None

    def server_obstacle(self) -> str | None:
        files = [*self.managed, *self.local, self.project, self.user]
        for file in files:
            if key := disabling_key(file, OWN_SERVER):
                return file.obstacle(f"it in `{key}`")
        for folder in self.checkouts:
            for key in PROJECT_SWITCHES:
                if OWN_SERVER in self.state.items("projects", folder, key):
                    return self.state.obstacle(f"it in this project's `{key}`")
        allowed = [entry for file in files for entry in file.items("allowedMcpServers")]
        by_name, by_command = {"serverName": OWN_SERVER}, {"serverCommand": [OWN_SERVER, "mcp"]}
        if (limiting := deciding(files, "allowedMcpServers")) and by_name not in allowed and by_command not in allowed:
            return limiting.obstacle("`allowedMcpServers` without it", f'add {{"serverName": "{OWN_SERVER}"}}')
        return None

    def trust_gap(self) -> str | None:
        return None


def disabling_key(file: SettingsFile, server: str) -> str | None:
    """The key in this file that switches the server off, if one does."""
    entries = {"disabledMcpjsonServers": server, "deniedMcpServers": {"serverName": server}}
    return next((key for key, entry in entries.items() if entry in file.items(key)), None)


def user_folder() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def state_file() -> str:
    return os.path.abspath(f"{os.environ.get('CLAUDE_CONFIG_DIR') or os.path.expanduser('~')}/.claude.json")


def find_settings(root: str, main_root: str) -> ClaudeCodeSettings:
    drop_ins = sorted(glob.glob(f"{glob.escape(MANAGED_FOLDER)}/managed-settings.d/*.json"), reverse=True)
    managed = [*drop_ins, f"{MANAGED_FOLDER}/managed-settings.json"]
    checkouts = list(dict.fromkeys([root, main_root]))  # A linked worktree also has the main checkout's local settings.
    return ClaudeCodeSettings(
        checkouts,
        managed=[SettingsFile(path, root, managed=True) for path in managed],
        local=[SettingsFile(f"{folder}/.claude/settings.local.json", root) for folder in checkouts],
        project=SettingsFile(f"{root}/.claude/settings.json", root),
        user=SettingsFile(f"{user_folder()}/settings.json", root),
        state=SettingsFile(state_file(), root),
    )
