"""An agent's own settings files. They may hold secrets, so no message here quotes one."""

import json
import os
from collections.abc import Iterable
from typing import Any, TypeVar

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_text, relative_inside
from majordomus.jsonc.document import Document
from majordomus.text import tilde

T = TypeVar("T")

_KINDS = {bool: "true or false", int: "a number", str: "a string", list: "a list", dict: "a table of settings"}
_MOST_BYTES = 256 * MEGABYTE  # Claude Code keeps each project's history in ~/.claude.json.


class SettingsFile:
    """A missing file has no settings. One that cannot be read, or has an unexpected shape, is a Refusal."""

    def __init__(
        self, path: str, root: str, *, comments: bool = False, managed: bool = False, text: str | None = None
    ) -> None:
        """With `text`, the file itself is not read."""
        self.path = path
        self.name = relative_inside(path, root) or tilde(path)
        self._comments, self._managed, self._text = comments, managed, text
        self._values: dict[str, Any] | None = None

    def values(self) -> dict[str, Any]:
        if self._values is None:
            self._values = self._load()
        return self._values

    def get(self, kind: type[T], *keys: str) -> T | None:
        value = self.find(*keys)
        if value is None or type(value) is kind:
            return value
        raise Refusal(f"{self.name}: `{keys[-1]}` is not {_KINDS[kind]}; {self.remedy('mend it')}")

    def find(self, *keys: str) -> Any:
        value: Any = self.values()
        for key in keys:
            if value is None:
                break
            if not isinstance(value, dict):
                raise Refusal(f"{self.name}: what should hold `{key}` is not a table; {self.remedy('mend it')}")
            value = value.get(key)
        return value

    def items(self, *keys: str) -> list[Any]:
        return self.get(list, *keys) or []

    def obstacle(self, setting: str, remedy: str = "take that out") -> str:
        return f"{self.name} has {setting}; {self.remedy(remedy)}"

    def remedy(self, action: str) -> str:
        return f"ask your administrator to {action}" if self._managed else action

    def _load(self) -> dict[str, Any]:
        try:
            text = read_text(self.path, _MOST_BYTES, self.name) if self._text is None else self._text
            values = self._parse((text or "").strip())
        except OSError as error:
            raise Refusal(f"{self.name}: {error.strerror}; {self.remedy('make it readable')}") from None
        except (ValueError, RecursionError):  # The parser's message may quote the file.
            raise Refusal(f"{self.name}: does not parse; {self.remedy('mend it')}") from None
        if not isinstance(values, dict):
            raise Refusal(f"{self.name}: not {_KINDS[dict]}; {self.remedy('mend it')}")
        return values

    def _parse(self, text: str) -> object:
        if not text:
            return {}
        if os.path.splitext(self.path)[1] == ".toml":
            import tomllib  # It is slow to load, and `generate` seldom needs it.

            return tomllib.loads(text)
        return Document(text, self.name).root.value if self._comments else json.loads(text)


def deciding(files: Iterable[SettingsFile], *keys: str) -> SettingsFile | None:
    """Of `files`, strongest first, the one whose value for this setting counts."""
    return next((file for file in files if file.find(*keys) is not None), None)


def readable_value(files: Iterable[SettingsFile], *keys: str) -> Any:
    """The value that counts, past any file that is broken: `doctor` reports those."""
    for file in files:
        try:
            if (value := file.find(*keys)) is not None:
                return value
        except Refusal:
            continue
    return None
