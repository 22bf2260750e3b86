"""What a hook tells us and what we answer, in our own terms. Providers translate both."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Kind = Literal["start", "prompt", "edit", "edited", "compact", "end"]


class Edit(NamedTuple):
    """One file that a tool is about to change: some `replaced` text in it, or all of its `content`."""

    path: str
    replaced: str = ""
    content: str | None = None


class Event(NamedTuple):
    """`edit` comes before a tool's change, and `edited` after it."""

    kind: Kind
    session: str
    folder: str
    is_resumed: bool = False
    edits: tuple[Edit, ...] = ()


class Reply(NamedTuple):
    """`text` is for the model. With `denies`, it is the reason why the edit does not go ahead."""

    text: str = ""
    denies: bool = False


class Origin(NamedTuple):
    """Where a hook was called from, which the server cannot see for itself. `parent` is the hook's parent's pid."""

    parent: int
    folder: str
    variables: Mapping[str, str]


class Manners(NamedTuple):
    """When an agent takes text from a hook, and how much."""

    context_limit: int = 10_000
    waits_for_start: bool = True
    starts_again_after_compaction: bool = True
    hears_before_edit: bool = True
