"""The places where providers read files, which are the only ones that the record may speak of."""

import functools
import os
import re

from majordomus.errors import Refusal
from majordomus.git.tree import Tree
from majordomus.providers import AGENTS, PROVIDERS
from majordomus.providers.agent import EVENTS

BLOCK_FILES = (".envrc", ".codex/config.toml", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md")
SHIMS = tuple(agent.shim(event) for agent in AGENTS.values() for event in EVENTS)
SETTINGS_FILES = tuple(
    {*(one.mcp_file for one in PROVIDERS.values()), *(agent.hooks_file for agent in AGENTS.values())}
)
SINGLE_RULE_FILES = tuple(file for one in PROVIDERS.values() for file in one.older_rule_files)
CONTENT_FOLDERS = tuple(
    {
        folder: None
        for one in PROVIDERS.values()
        for folder in (one.rules_folder, one.commands_folder, one.skills_folder, *one.other_skills_folders)
        if folder
    }
)
EVERY_PLACE = (*BLOCK_FILES, *SHIMS, *SETTINGS_FILES, *SINGLE_RULE_FILES, *CONTENT_FOLDERS)
_EXPORTED = re.compile(rf"(^|/)(shell/session-start\.\w+|hooks/({'|'.join(AGENTS)})/(majordomus-.*|\w+\.json))$")


class Places:
    """Asked with real paths. A provider's folder may be a link to another folder of the repository."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def holds_content(self, path: str) -> bool:
        """Whether it is a provider's rule, command or skill, which is what `import` can take over."""
        return path in SINGLE_RULE_FILES or f"{path}/".startswith(self._content_folders)

    def holds_wiring(self, path: str) -> bool:
        return self.is_shim(path) or bool(_EXPORTED.search(path))

    def is_shim(self, path: str) -> bool:
        return path in self._shims

    def is_settings_file(self, path: str) -> bool:
        return path in self.real(*SETTINGS_FILES)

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
    def _shims(self) -> set[str]:
        folders = {folder: real for real, folder in self.real(*{os.path.dirname(shim) for shim in SHIMS}).items()}
        return {f"{folders.get(os.path.dirname(shim))}/{os.path.basename(shim)}" for shim in SHIMS}

    @functools.cached_property
    def _content_folders(self) -> tuple[str, ...]:
        # One skill's folder is often a link too.
        root = self._tree.root
        skills = [
            folder for folder in CONTENT_FOLDERS if folder.endswith("skills") and os.path.isdir(f"{root}/{folder}")
        ]
        linked = [f"{folder}/{name}" for folder in skills for name in os.listdir(f"{root}/{folder}")]
        return tuple(f"{real}/" for real in self.real(*CONTENT_FOLDERS, *linked) if real != ".")
