"""The switches, file names and trust in Gemini's settings."""

import os
import sys
from collections.abc import Mapping

from majordomus.files import relative_inside
from majordomus.providers.base import OWN_SERVER
from majordomus.providers.settings_files import SettingsFile, deciding, readable_value

_SYSTEM_FOLDER = "/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli"


class GeminiSettings:
    def __init__(self, root: str) -> None:
        variable = os.environ.get
        home = os.path.join(variable("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
        system = variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{_SYSTEM_FOLDER}/settings.json"
        defaults = variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or f"{os.path.dirname(system)}/system-defaults.json"
        trust = variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or f"{home}/trustedFolders.json"
        self._root = root
        self._project = SettingsFile(f"{root}/.gemini/settings.json", root, comments=True)
        self._strongest_first = [
            SettingsFile(system, root, comments=True, managed=True),
            self._project,
            SettingsFile(f"{home}/settings.json", root, comments=True),
            SettingsFile(defaults, root, comments=True, managed=True),
        ]
        self._trust = SettingsFile(trust, root, comments=True)
        self._enablement = SettingsFile(f"{home}/mcp-server-enablement.json", root)

    def context_files(self, personal: bool) -> list[str]:
        names = readable_value(self._strongest_first if personal else [self._project], "context", "fileName")
        listed = names if isinstance(names, list) else [names]
        return [name for name in listed if isinstance(name, str) and name.lower().endswith(".md")]

    def hooks_obstacle(self, commands: Mapping[str, str]) -> str | None:
        """`commands` are by event. A hook that has no name, as ours have none, is disabled by its command."""
        keys = ("hooksConfig", "enabled")
        if (file := deciding(self._strongest_first, *keys)) and not file.get(bool, *keys):
            return file.obstacle("`hooksConfig.enabled` set to false")
        for file in self._strongest_first:
            for event, command in commands.items():
                if command in file.items("hooksConfig", "disabled"):
                    return file.obstacle(f"majordomus-session-{event} in `hooksConfig.disabled`")
        return self._refused_trust()

    def server_obstacle(self) -> str | None:
        for file in self._strongest_first:
            if OWN_SERVER in file.items("mcp", "excluded"):
                return file.obstacle("it in `mcp.excluded`")
            if (allowed := file.items("mcp", "allowed")) and OWN_SERVER not in allowed:
                return file.obstacle("`mcp.allowed` without it", f'add "{OWN_SERVER}"')
        if self._enablement.get(bool, OWN_SERVER, "enabled") is False:
            return self._enablement.obstacle("it disabled")
        return self._refused_trust()

    def is_trusted(self) -> bool:
        if _distrusting_variable():
            return False
        return self._trusts_everything() or self._trust_rule() in ("TRUST_FOLDER", "TRUST_PARENT")

    def _refused_trust(self) -> str | None:
        """Gemini then shows no dialog in which to trust the folder."""
        if name := _distrusting_variable():
            return f"the variable {name} keeps it from trusting any folder; unset it"
        if not self._trusts_everything() and self._trust_rule() == "DO_NOT_TRUST":
            return self._trust.obstacle("DO_NOT_TRUST for this folder or one above", "list this one as TRUST_FOLDER")
        return None

    def _trusts_everything(self) -> bool:
        if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
            return True
        outside = [file for file in self._strongest_first if file is not self._project]
        return readable_value(outside, "security", "folderTrust", "enabled") is False

    def _trust_rule(self) -> object:
        rules = self._trust.values()
        for path in sorted(rules, key=len, reverse=True):
            reach = os.path.dirname(path) if rules[path] == "TRUST_PARENT" else path
            if "\0" not in reach and relative_inside(self._root, os.path.realpath(reach)):
                return rules[path]
        return None


def _distrusting_variable() -> str | None:
    values = {"GEMINI_RESTRICTED_MODE": "true", "GEMINI_CLI_TRUST_WORKSPACE": "false"}
    return next((name for name, value in values.items() if os.environ.get(name) == value), None)
