"""The places where providers read files, which are the only ones that the record may speak of."""

import functools
import os
import re
from collections.abc import Iterable, Iterator

from majordomus.errors import Refusal
from majordomus.generate.own_entries import own_entries, server_switches
from majordomus.git.tree import Tree
from majordomus.layer.paths import LAYER
from majordomus.providers.parts import SHARED_INSTRUCTIONS, Hooks
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS


def _distinct(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(paths))


def _block_files(provider: Provider) -> Iterator[str]:
    yield provider.instructions.file
    if provider.instructions.file == SHARED_INSTRUCTIONS:
        yield from provider.instructions.replacing
    if provider.servers.is_toml:
        yield provider.servers.file


def _content_folders(provider: Provider) -> Iterator[str]:
    yield from (part.folder for part in (provider.rules, provider.commands) if part)
    yield from provider.skills


_ALL = PROVIDERS.values()
_HOOKS = {provider.id: provider.hooks for provider in _ALL if provider.hooks}

# We always look for our block in these, so the record does not list them.
BLOCK_FILES = (".envrc", *sorted({file for provider in _ALL for file in _block_files(provider)}))
SHIMS = tuple(hooks.shim(event) for hooks in _HOOKS.values() for event in hooks.commands)
HOOK_FILES = (*SHIMS, *(path for hooks in _HOOKS.values() for path in hooks.files))
SETTINGS_FILES = _distinct(
    [
        *(provider.servers.file for provider in _ALL),
        *(entry.path for entry in own_entries()),
        *(switch.file for switch in server_switches()),
    ]
)
SINGLE_RULE_FILES = tuple(file for provider in _ALL if provider.rules for file in provider.rules.single_files)
SKILL_FOLDERS = _distinct(folder for provider in _ALL for folder in provider.skills)
CONTENT_FOLDERS = _distinct(folder for provider in _ALL for folder in _content_folders(provider))
EVERY_PLACE = (*BLOCK_FILES, *HOOK_FILES, *SETTINGS_FILES, *SINGLE_RULE_FILES, *CONTENT_FOLDERS)
_EXPORTED = rf"(^|/)(shell/session-start\.\w+|hooks/({'|'.join(_HOOKS)})/(majordomus-.*|\w+\.json))$"
_NESTING = [*SKILL_FOLDERS, *(provider.rules.folder for provider in _ALL if provider.rules)]
_AT_THE_ROOT = tuple(f"{folder}/" for folder in (LAYER, *CONTENT_FOLDERS))
_NESTED = re.compile(rf"(.+?)/(?:{'|'.join(map(re.escape, _NESTING))})(?:/|$)")


def package_of(path: str) -> str:
    """The subfolder in whose own rule or skill folder this is, or ''."""
    found = None if path.startswith(_AT_THE_ROOT) else _NESTED.match(path)
    return found[1] if found else ""


class Places:
    """Says what kind of place a real path is. A provider's folder may be a link to another in the repository."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def holds_content(self, path: str) -> bool:
        """Whether it is a provider's rule, command or skill, which is what `import` can take over."""
        return path in SINGLE_RULE_FILES or f"{path}/".startswith(self._content_folders) or bool(package_of(path))

    def holds_wiring(self, path: str) -> bool:
        return self.is_hook_file(path) or bool(re.search(_EXPORTED, path))

    def is_hook_file(self, path: str) -> bool:
        return path in self._hook_files

    def is_settings_file(self, path: str) -> bool:
        return path in self.real(*SETTINGS_FILES)

    def hooks_in(self, path: str) -> Hooks | None:
        """The hooks that are defined in this settings file, which say what a hook's entry looks like there."""
        for hooks in _HOOKS.values():
            if path in self.real(*{setting.file for setting in hooks.settings}):
                return hooks
        return None

    def real(self, *paths: str) -> dict[str, str]:
        """Each path by its real place. A link that leads elsewhere is an error only where we write through it."""
        found = {}
        for path in paths:
            try:
                found[self._tree.resolve(path)] = path
            except Refusal:
                continue
        return found

    @functools.cached_property
    def _hook_files(self) -> set[str]:
        """Only their folders are resolved: a file that is itself a link is not one that we wrote."""
        places = (os.path.split(path) for path in HOOK_FILES)
        return {os.path.normpath(f"{real}/{name}") for folder, name in places for real in self.real(folder)}

    @functools.cached_property
    def _content_folders(self) -> tuple[str, ...]:
        # One skill's folder is often a link too.
        root = self._tree.root
        skills = [folder for folder in SKILL_FOLDERS if os.path.isdir(f"{root}/{folder}")]
        linked = [f"{folder}/{name}" for folder in skills for name in os.listdir(f"{root}/{folder}")]
        return tuple(f"{real}/" for real in self.real(*CONTENT_FOLDERS, *linked) if real != ".")
