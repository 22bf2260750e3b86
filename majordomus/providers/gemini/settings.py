"""The switches, file names and trust in Gemini's settings."""

import os
import sys
from collections.abc import Mapping
from typing import NamedTuple

from majordomus.files import relative_inside
from majordomus.providers.parts import OWN_SERVER, shim_name
from majordomus.providers.settings_files import SettingsFile, deciding, readable_value

_SYSTEM_FOLDER = "/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli"


class GeminiSettings(NamedTuple):
    root: str
    hook_commands: Mapping[str, str]  # Ours, by event.
    project: SettingsFile
    strongest_first: list[SettingsFile]
    trust: SettingsFile
    enablement: SettingsFile

    def context_files(self, *, personal: bool) -> list[str]:
        names = readable_value(self.strongest_first if personal else [self.project], "context", "fileName")
        listed = names if isinstance(names, list) else [names]
        return [name for name in listed if isinstance(name, str) and name.lower().endswith(".md")]

    def hooks_obstacle(self) -> str | None:
        """A hook that has no name, as ours have none, is disabled by its command."""
        keys = ("hooksConfig", "enabled")
        if (file := deciding(self.strongest_first, *keys)) and not file.get(bool, *keys):
            return file.obstacle("`hooksConfig.enabled` set to false")
        for file in self.strongest_first:
            for event, command in self.hook_commands.items():
                if command in file.items("hooksConfig", "disabled"):
                    return file.obstacle(f"{shim_name(event)} in `hooksConfig.disabled`")
        return self._refused_trust()

    def server_obstacle(self) -> str | None:
        for file in self.strongest_first:
            if OWN_SERVER in file.items("mcp", "excluded"):
                return file.obstacle("it in `mcp.excluded`")
            if (allowed := file.items("mcp", "allowed")) and OWN_SERVER not in allowed:
                return file.obstacle("`mcp.allowed` without it", f'add "{OWN_SERVER}"')
        if self.enablement.get(bool, OWN_SERVER, "enabled") is False:
            return self.enablement.obstacle("it disabled")
        return self._refused_trust()

    def trust_gap(self) -> str | None:
        return None if self.is_trusted() else "Gemini does not trust this folder yet; start `gemini` and trust it"

    def is_trusted(self) -> bool:
        if _distrusting_variable():
            return False
        return self._trusts_everything() or self._trust_rule() in ("TRUST_FOLDER", "TRUST_PARENT")

    def _refused_trust(self) -> str | None:
        """Gemini then shows no dialog in which to trust the folder."""
        if name := _distrusting_variable():
            return f"the variable {name} keeps it from trusting any folder; unset it"
        if not self._trusts_everything() and self._trust_rule() == "DO_NOT_TRUST":
            return self.trust.obstacle("DO_NOT_TRUST for this folder or one above", "list this one as TRUST_FOLDER")
        return None

    def _trusts_everything(self) -> bool:
        if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
            return True
        outside = [file for file in self.strongest_first if file is not self.project]
        return readable_value(outside, "security", "folderTrust", "enabled") is False

    def _trust_rule(self) -> object:
        rules = self.trust.values()
        for path in sorted(rules, key=len, reverse=True):
            reach = os.path.dirname(path) if rules[path] == "TRUST_PARENT" else path
            if "\0" not in reach and relative_inside(self.root, os.path.realpath(reach)):
                return rules[path]
        return None


def user_folder() -> str:
    return os.path.abspath(f"{os.environ.get('GEMINI_CLI_HOME') or os.path.expanduser('~')}/.gemini")


def find_settings(root: str, hook_commands: Mapping[str, str] = {}) -> GeminiSettings:
    variable = os.environ.get
    home = user_folder()
    system = variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{_SYSTEM_FOLDER}/settings.json"
    defaults = variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or f"{os.path.dirname(system)}/system-defaults.json"
    trust = variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or f"{home}/trustedFolders.json"
    project = SettingsFile(f"{root}/.gemini/settings.json", root, comments=True)
    return GeminiSettings(
        root,
        hook_commands,
        project,
        strongest_first=[
            SettingsFile(system, root, comments=True, managed=True),
            project,
            SettingsFile(f"{home}/settings.json", root, comments=True),
            SettingsFile(defaults, root, comments=True, managed=True),
        ],
        trust=SettingsFile(trust, root, comments=True),
        enablement=SettingsFile(f"{home}/mcp-server-enablement.json", root),
    )


def _distrusting_variable() -> str | None:
    values = {"GEMINI_RESTRICTED_MODE": "true", "GEMINI_CLI_TRUST_WORKSPACE": "false"}
    return next((name for name, value in values.items() if os.environ.get(name) == value), None)
