"""The switches, limits and trust in Codex's configuration."""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from majordomus.providers.parts import OWN_SERVER, Hooks, shim_name
from majordomus.providers.settings_files import SettingsFile, deciding, readable_value

SYSTEM_FOLDER = "/etc/codex"


class CodexSettings(NamedTuple):
    root: str
    main_root: str
    groups: list[tuple[str, Mapping[str, Any]]]  # Codex's name for an event, and an entry of ours for it.
    hooks: SettingsFile
    user_hooks: SettingsFile
    project: SettingsFile
    user: SettingsFile
    required: SettingsFile
    strongest_first: list[SettingsFile]

    def instruction_limit(self) -> int | None:
        limit = readable_value(self.strongest_first, "project_doc_max_bytes")
        return limit if type(limit) is int else None

    def fallback_files(self, *, personal: bool) -> list[str]:
        files = self.strongest_first if personal else [self.project]
        names = readable_value(files, "project_doc_fallback_filenames")
        if not isinstance(names, list):
            return []
        return [name for name in names if isinstance(name, str) and "/" not in name]  # Codex skips a path.

    def hooks_obstacle(self) -> str | None:
        if self.required.get(bool, "allow_managed_hooks_only"):
            return self.required.obstacle("`allow_managed_hooks_only`")
        if self._user_level_runs():  # Those need neither the project's trust nor its hooks.
            return self._feature_off()
        if obstacle := self._refused_trust() or self._feature_off():
            return obstacle
        for event, group in self.groups:
            key = self._state_key(event, group)
            if key and self.user.get(bool, "hooks", "state", key, "enabled") is False:
                return self.user.obstacle(f"`enabled = false` for our {event} hook, under `hooks.state`")
            if not key and self.root != self.main_root and not self._user_level_hashes():
                return "it takes a worktree's hooks from the main checkout, which lacks ours; merge the wiring there"
        return None

    def server_obstacle(self) -> str | None:
        keys = ("mcp_servers", OWN_SERVER, "enabled")
        if (file := deciding(self.strongest_first, *keys)) and not file.get(bool, *keys):
            return file.obstacle(f"`enabled = false` under `mcp_servers.{OWN_SERVER}`")
        allowed = self.required.get(dict, "mcp_servers")
        if allowed is not None and OWN_SERVER not in allowed:
            return self.required.obstacle("`mcp_servers` without it", "add it")
        return None if self.user.find("mcp_servers", OWN_SERVER, "command") else self._refused_trust()

    def trust_gap(self) -> str | None:
        if self._user_level_runs() or self._trusts_our_hooks():
            return None
        return "Codex does not trust the hooks yet; start `codex` here, trust the folder, then 'Trust all and continue'"

    def _trusts_our_hooks(self) -> bool:
        return self._trust_level() == "trusted" and all(
            self.user.get(str, "hooks", "state", self._state_key(event, group), "trusted_hash")
            == _trust_hash(event, group)
            for event, group in self.groups
        )

    def _user_level_runs(self) -> bool:
        hashes = self._user_level_hashes()
        return bool(hashes) and all(
            self.user.get(str, "hooks", "state", key, "trusted_hash") == wanted
            and self.user.get(bool, "hooks", "state", key, "enabled") is not False
            for key, wanted in hashes.items()
        )

    def _user_level_hashes(self) -> dict[str, str]:
        """Of the hooks from `agents setup`, by their keys under `hooks.state`."""
        return {
            _position_key(self.user_hooks, event, index): _trust_hash(event, group)
            for event in dict(self.groups)
            for index, group in enumerate(self.user_hooks.items("hooks", event))
            if _runs_our_shim(group)
        }

    def _trust_level(self) -> str | None:
        own, main = (self.user.get(str, "projects", one, "trust_level") for one in (self.root, self.main_root))
        return own or main

    def _refused_trust(self) -> str | None:
        if self._trust_level() != "untrusted":
            return None
        return self.user.obstacle('`trust_level = "untrusted"` for this project', 'make it "trusted"')

    def _feature_off(self) -> str | None:
        for name in ("hooks", "codex_hooks"):  # The older name counts only where the newer one is not set.
            if file := deciding([self.required, *self.strongest_first], "features", name):
                return None if file.get(bool, "features", name) else file.obstacle(f"`{name} = false` under `features`")
        return None

    def _state_key(self, event: str, group: Mapping[str, Any]) -> str:
        """Codex knows a hook by its position in the file. Empty if ours is not there."""
        present = self.hooks.items("hooks", event)
        return _position_key(self.hooks, event, present.index(group)) if group in present else ""


def user_folder() -> str:
    return os.path.abspath(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"))


def find_settings(root: str, main_root: str, ours: Hooks) -> CodexSettings:
    home = user_folder()
    project, user = SettingsFile(f"{root}/.codex/config.toml", root), SettingsFile(f"{home}/config.toml", root)
    return CodexSettings(
        root,
        main_root,
        groups=[(setting.keys[-1], setting.value) for setting in ours.settings],
        # A linked worktree uses the main checkout's hooks, and its trust.
        hooks=SettingsFile(f"{main_root}/.codex/hooks.json", root),
        user_hooks=SettingsFile(f"{home}/hooks.json", root),
        project=project,
        user=user,
        required=SettingsFile(f"{SYSTEM_FOLDER}/requirements.toml", root, managed=True),
        strongest_first=[
            SettingsFile(f"{SYSTEM_FOLDER}/managed_config.toml", root, managed=True),
            project,
            user,
            SettingsFile(f"{SYSTEM_FOLDER}/config.toml", root, managed=True),
        ],
    )


def _runs_our_shim(group: object) -> bool:
    match group:
        case {"hooks": [{"command": str(command)}, *_]}:
            return shim_name("") in command
    return False


def _position_key(file: SettingsFile, event: str, index: int) -> str:
    return f"{file.path}:{_snake_case(event)}:{index}:0"


def _snake_case(name: str) -> str:
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name).lstrip("_")


def _trust_hash(event: str, group: Mapping[str, Any]) -> str:
    identity = {**group, "event_name": _snake_case(event), "hooks": [{**group["hooks"][0], "async": False}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"
