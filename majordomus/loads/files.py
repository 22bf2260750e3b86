"""A checkout's files, as they are or as a plan would leave them."""

from collections.abc import Mapping

from majordomus.errors import Refusal
from majordomus.files import clean
from majordomus.layer.reader import Reader


class Files:
    """`changes` gives the new content of real paths, or None for one that goes."""

    def __init__(self, reader: Reader, changes: Mapping[str, bytes | None] = {}) -> None:
        self.reader, self._changes = reader, changes

    def text(self, path: str) -> str | None:
        """None also for what is not ours to read, such as a link that leads out of the repository."""
        try:
            if (real := self.reader.tree.resolve(path)) not in self._changes:
                return self.reader.users_text(path)
        except (Refusal, OSError):
            return None
        content = self._changes[real]
        return None if content is None else clean(content.decode(errors="replace"))

    def under(self, folder: str, suffix: str) -> list[str]:
        """Paths from `folder`, sorted."""
        try:
            names, start = set(self.reader.files_under(folder, suffix)), f"{self.reader.tree.resolve(folder)}/"
        except (Refusal, OSError):
            return []
        for path, content in self._changes.items():
            if path.startswith(start) and path.lower().endswith(suffix):
                (names.discard if content is None else names.add)(path.removeprefix(start))
        return sorted(names)
