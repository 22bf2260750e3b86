"""One thing that an agent loads."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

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
