"""What Cursor's hooks send and are told, as its docs have it. None of this has been seen on the real one."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from majordomus.errors import Refusal
from majordomus.processes import Process
from majordomus.providers.agent import Agent, Payload
from majordomus.providers.events import IDLE, Event, Kind, Manners, Origin, Reply, Status, ToolKind
from majordomus.providers.formats import claude_payloads
from majordomus.providers.formats.claude_payloads import text_at

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside, Recollection

HOOK_DEFINITIONS = (
    ("start", "sessionStart", None, 10),
    ("prompt", "beforeSubmitPrompt", None, 10),
    ("edit", "preToolUse", "Write|Delete", 10),
    ("compact", "preCompact", None, 10),
    ("end", "sessionEnd", None, 10),
    ("activity", "preToolUse", "Shell|MCP:.*", 10),
    ("activity", "postToolUse", None, 10),
    ("activity", "stop", None, 10),
)
# No text can follow a tool's failure, so a message must not be spent on that event.
_ACTIVITY: dict[str, Kind] = {"preToolUse": "tool", "postToolUse": "tool_done", "stop": "turn_end"}
_TOOLS: dict[str, ToolKind] = {"Shell": "command"}


class Cursor:
    id = "cursor"
    program = "cursor"
    manners = Manners(hears_before_edit=False, is_known_by_last_hook=True)

    def parse(self, hook: str, payload: Payload) -> Event | None:
        if not (kind := claude_payloads.kind_of(hook, payload, _ACTIVITY)):
            return None
        event = claude_payloads.parse_event(kind, _as_claude_code_has_it(payload), claude_payloads.file_edits)
        if kind == "prompt":  # It takes no text here, so this is only a sign of work, like the start of a tool.
            return event._replace(kind="tool")
        if kind in ("tool", "tool_done"):
            return event._replace(tool=claude_payloads.tool_call(payload, _TOOLS, "MCP:majordomus:"))
        if kind == "turn_end":
            return event._replace(status=Status("stalled", "API error") if payload.get("status") == "error" else IDLE)
        return event

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        if reply.denies:
            return {"permission": "deny", "agent_message": reply.text, "user_message": reply.text}
        return {"additional_context": reply.text} if reply.text else None

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        return None, False  # Nothing says that what runs a hook lives as long as the session.

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        session = variables.get("CURSOR_CONVERSATION_ID", "")
        return session if session or variables.get("CURSOR_AGENT") else None

    def session_in_call(self, meta: Payload) -> str | None:
        return None

    def thread_in(self, variables: Mapping[str, str]) -> str:
        return ""

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        return None, None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return False

    def address(self, origin: Origin) -> str:
        return ""

    def outside(self) -> "Outside":
        from majordomus.providers.outside import Outside

        return Outside(look=lambda last: None, last_words=lambda path: "", recall=_unreadable)


def _as_claude_code_has_it(payload: Payload) -> Payload:
    """Without the transcript, whose format its docs do not give."""
    roots = payload.get("workspace_roots")
    folder = text_at(payload, "cwd") or (roots[0] if isinstance(roots, list) and roots else ".")
    session = payload.get("conversation_id") or payload.get("session_id")
    return {**payload, "session_id": session, "cwd": folder, "transcript_path": ""}


def _unreadable(path: str) -> "Recollection":
    raise Refusal(f"{path}: the format of Cursor's transcripts is not known")


AGENT: Agent = Cursor()
