"""One thing that an agent loads."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from majordomus.loads.imports import without_comments

When = Literal["always", "by path", "on request", "manual"]


class Loaded(NamedTuple):
    """`text` is what reaches the model once it is loaded. `paths` are from the root."""

    kind: Literal["instructions", "rule", "skill", "command", "server"]
    name: str
    path: str
    text: str
    when: When = "always"
    paths: Sequence[str] = ()
    imported_by: str = ""
    cut: int = 0  # Bytes that are missing from the end of `text`, for the agent's limit.

    @property
    def size(self) -> int:
        return len(self.text.encode())

    def paragraphs(self) -> list[str]:
        """What it says, in a form that a copy shares: without comments, and with white space made plain."""
        found = (" ".join(paragraph.split()) for paragraph in without_comments(self.text).split("\n\n"))
        return [paragraph for paragraph in found if paragraph]
