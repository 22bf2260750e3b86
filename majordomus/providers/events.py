"""What a hook tells us and what we answer, in our own terms. Providers translate both."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Kind = Literal[
    "start",
    "prompt",
    "edit",
    "edited",
    "tool",  # Before a tool that is no edit,
    "tool_done",  # and after any.
    "dialog",
    "turn_end",
    "subagent",
    "subagent_done",
    "compact",
    "end",
]
ToolKind = Literal["command", "ours", "subagent", "other"]
SOME_SUBAGENT = "?"  # For an id, where a provider shows only that one may be at work.


class Status(NamedTuple):
    """`reason` is what a waiting agent waits for, or what has stalled one."""

    name: Literal["working", "waiting", "idle", "stalled", "unknown"]
    reason: Literal["", "permission", "question", "usage limit", "API error"] = ""


WORKING, IDLE, UNKNOWN = Status("working"), Status("idle"), Status("unknown")


class ToolCall(NamedTuple):
    """`id` is '' where the provider gives none. `text` is a command's own, or the name of one of our MCP tools."""

    id: str
    kind: ToolKind
    text: str = ""
    seconds: float | None = None  # How long it ran, without any wait at a dialog, where the provider says.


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
    name: str = ""  # The provider's own for it.
    transcript: str = ""  # A path.
    subagent: str = ""  # The id of the session's subagent that caused it.
    tool: ToolCall | None = None
    status: Status | None = None  # After a dialog or a turn's end.
    may_go_on: bool = False  # A reply to this turn's end can prolong the turn.
    is_compacted: bool = False  # This start follows a compaction, which may be in the middle of a turn.


class Reply(NamedTuple):
    """`text` is for the model. With `denies`, it is the reason why the edit does not go ahead."""

    text: str = ""
    denies: bool = False


class Origin(NamedTuple):
    """Where a hook was called from, which the server cannot see for itself. `parent` is the hook's parent's pid."""

    parent: int
    folder: str
    variables: Mapping[str, str]

    @property
    def is_user_level(self) -> bool:
        """Whether the hook is one that `agents setup` wired, whose shim says so."""
        return self.variables.get("MAJORDOMUS_WIRING") == "user"


class Manners(NamedTuple):
    """How an agent's hooks behave: when it takes text from them, and how much."""

    context_limit: int = 10_000
    waits_for_start: bool = True
    starts_again_after_compaction: bool = True
    hears_before_edit: bool = True
    minds_an_empty_server: bool = False  # It reports an MCP server that offers nothing as broken.
    hears_at_turn_end: bool = False  # Others would take the text for the user's own words.
    prompts_again_at_turn_end: bool = False  # Text in reply to a turn's end runs the prompt hook.
    is_known_by_last_hook: bool = False  # A call names no session or process, but a hook runs just before it.
