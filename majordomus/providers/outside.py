"""An agent as seen from outside its hooks: its transcript, its process, and the way to wake it."""

from collections.abc import Callable
from typing import NamedTuple

from majordomus.providers.events import Status

Seen = tuple[Status, float]  # And since when.


class Sighting(NamedTuple):
    """A session as its hooks last reported it."""

    session: str
    status: Status
    since: float  # When it took that status.
    seen_at: float  # When its last hook ran.
    transcript: str
    pid: int | None  # Of the agent, where it is seen to be alive.
    owns_process: bool
    is_subagents_dialog: bool = False  # It is a subagent that waits.


class Recollection(NamedTuple):
    """What a transcript says of the work."""

    requests: list[str]  # The person's own words, the oldest first.
    todos: list[tuple[str, str]]  # Each item's state and text.
    last_words: str
    is_whole: bool = True  # False where some of the transcript was passed over.


class Outside(NamedTuple):
    """A transcript that cannot be read is an OSError or a Refusal."""

    look: Callable[[Sighting], Seen | None]  # None where nothing confirms or corrects the hooks.
    last_words: Callable[[str], str]  # Given the transcript's path.
    recall: Callable[[str], Recollection]
    wake: Callable[[Sighting, str, str], bool] | None = None  # Given its address, and the sentence to wake it with.
