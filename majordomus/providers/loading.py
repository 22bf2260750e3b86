"""How a provider finds what it loads. `loads` works out the result from these facts."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from majordomus.providers.parts import MANUAL_KEY, SHARED_INSTRUCTIONS
from majordomus.providers.settings_files import SettingsFile, readable_value


class Start(NamedTuple):
    """One start of an agent in a folder. `text` reads its files, as they are or as a plan would leave them."""

    root: str
    folder: str
    personal: bool  # Whether this person's own files and settings count.
    text: Callable[[str], str | None]

    @property
    def chain(self) -> list[str]:
        """From the root down to the folder."""
        names = [] if self.folder == "." else self.folder.split("/")
        return [".", *("/".join(names[: depth + 1]) for depth in range(len(names)))]

    def settings(self, path: str, *, comments: bool = False) -> SettingsFile:
        return SettingsFile(f"{self.root}/{path}", self.root, comments=comments, text=self.text(path) or "")

    def in_chain(self, *names: str) -> list[str]:
        """The files of these names that exist, the root's first."""
        paths = (within(folder, name) for folder in self.chain for name in names)
        return [path for path in paths if self.text(path) is not None]


class Choices(NamedTuple):
    """What an agent will load at one start, given its settings and the files that exist."""

    instructions: Sequence[Sequence[str]]  # In each folder of the chain, it reads the first of each group that exists.
    on_touch: Sequence[Sequence[str]] = ()  # The same for another folder, once it reads a file there.
    patterns: Sequence[str] = ()  # More instruction files, from the root.
    limit: int | None = None  # Bytes, past which it cuts its instruction files.
    servers: Mapping[str, str] = {}  # By name, the file of each that is switched on.


class SkillSearch(NamedTuple):
    borrowed_folders: tuple[str, ...] = ()  # Other providers', which it reads as well.
    from_chain: bool = True  # Or only from the folder where it started.
    on_touch: bool = False  # Also from a folder below, once it reads a file there.
    at_any_depth: bool = False  # Within a folder of skills.
    needs: tuple[str, ...] = ()  # It drops a skill that lacks one of these keys.
    named_by_folder: bool = False
    merges: bool = True  # Of several with one name, it offers one.
    # Given the front matter, and a way to read the skill's other files.
    is_manual: Callable[[Mapping[str, Any], Callable[[str], str | None]], bool] | None = None


class Loading(NamedTuple):
    choose: Callable[[Start], Choices]
    import_hops: int = 0  # How deep it follows `@file`.
    no_imports_in: tuple[str, ...] = ()  # Instruction files where it does not.
    imports_in_rules: bool = False
    imports_stay_below: bool = False  # It drops an import from outside the folder where it started.
    strips_comments: bool = False
    reads_a_file_once: bool = False  # However many links and imports lead to it.
    merges_equal_files: bool = False  # Instruction files with the same text and no import are sent once.
    unshared_file: str = ""  # An instruction file that no other provider reads.
    excluded_as: tuple[str, ...] = ()  # The values of a rule's `excludeAgent` that mean it.
    sends_rules_without_globs: bool = False  # On every turn, though their form says on request or manual.
    skills: SkillSearch = SkillSearch()
    commands_from_chain: bool = True


PLAIN = Loading(lambda start: Choices([[SHARED_INSTRUCTIONS]]))


def within(folder: str, name: str) -> str:
    return name if folder == "." else os.path.normpath(f"{folder}/{name}")


def manual_by_header(header: Mapping[str, Any], beside: Callable[[str], str | None]) -> bool:
    return says_manual(header)


def says_manual(header: Mapping[str, Any]) -> bool:
    """In the one spelling that agents are known to honour."""
    return str(header.get(MANUAL_KEY)).lower() == "true"


def names_in(files: Sequence[SettingsFile], *keys: str) -> list[str]:
    """The strings that any of these files lists there, or the keys of its table. A broken file has none."""
    values = (readable_value([file], *keys) for file in files)
    return [name for value in values if isinstance(value, list | dict) for name in value if isinstance(name, str)]


def servers_in(files: Sequence[SettingsFile], key: str, off: Sequence[str] = ()) -> dict[str, str]:
    """`files` come strongest first."""
    return {name: file.name for file in reversed(files) for name in names_in([file], key) if name not in off}


def switched_off(files: Sequence[SettingsFile], key: str) -> list[str]:
    return [name for name in names_in(files, key) if readable_value(files, key, name, "enabled") is False]
