"""What one agent needs among the person's settings, and whether it has that."""

import os
import shutil
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.files import decode
from majordomus.generate.artifacts import MARKER
from majordomus.generate.rendering import render
from majordomus.jsonc.document import Document
from majordomus.personal import writing
from majordomus.personal.places import data_folder, shell_word
from majordomus.providers.parts import OWN_SERVER, Setting, shim_name
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.providers.settings_files import SettingsFile

_MARKER = f"{MARKER}; `majordomus agents setup --remove` takes it away."


class Wiring(NamedTuple):
    provider: Provider
    folder: str
    settings: dict[str, list[Setting]]  # By file.
    toml_servers: str
    files: dict[str, bytes]
    shims: dict[str, str]  # Their paths, by event.
    locks: dict[str, str]
    advice: str

    def is_used(self) -> bool:
        return os.path.isdir(self.folder) or shutil.which(self.provider.program) is not None

    def shim_files(self) -> dict[str, bytes]:
        return {
            path: render("user-shim.sh.j2", provider=self.provider.id, event=event, marker=_MARKER).encode()
            for event, path in self.shims.items()
        }

    def is_in_place(self) -> bool:
        """Whether each part is there, in whatever form. It renders nothing and starts no process."""
        if not all(map(os.path.isfile, [*self.shims.values(), *self.files])):
            return False
        try:
            if self.toml_servers and not SettingsFile(self.toml_servers, "/").find(
                self.provider.servers.key, OWN_SERVER
            ):
                return False
            return all(self._has_all(path, settings) for path, settings in self.settings.items())
        except Refusal:  # The agent cannot read it either, and `agents setup` says why.
            return False

    def _has_all(self, path: str, settings: list[Setting]) -> bool:
        if self.provider.json_dialect == "json":  # This parser is much faster, and such a file can be large.
            values = SettingsFile(path, "/").values()
        else:
            values = Document(decode(writing.read(path) or b"{}", path), path, self.provider.json_dialect).root.value
        return all(_has(values, setting) for setting in settings)


def wirings() -> list[Wiring]:
    return [wiring for provider in PROVIDERS.values() if (wiring := wiring_of(provider))]


def wiring_of(provider: Provider) -> Wiring | None:
    if not provider.user_wiring:
        return None
    shims: dict[str, str] = {}

    def run_shim(event: str) -> str:
        shims[event] = f"{data_folder()}/hooks/{provider.id}/{shim_name(event)}"
        return shim_command(shims[event])

    wanted = provider.user_wiring(run_shim)
    files = {path: write(_MARKER).encode() for path, write in wanted.files.items()}
    settings: dict[str, list[Setting]] = {}
    for setting in wanted.settings:
        settings.setdefault(setting.file, []).append(setting)
    return Wiring(
        provider, wanted.folder, settings, wanted.toml_servers, files, shims, dict(wanted.locks), wanted.advice
    )


def shim_command(shim: str) -> str:
    """Shell that runs the shim. It uses no variable, since Gemini would expand one before the shell sees it."""
    return f"[ ! -r {shell_word(shim)} ] || . {shell_word(shim)}"


def _has(values: Any, setting: Setting) -> bool:
    for key in setting.keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values is not None and setting.item in str(values)
