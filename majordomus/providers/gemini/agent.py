"""What Gemini CLI's hooks send and are told, and how its sessions are recognised."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from majordomus.processes import Process
from majordomus.providers.agent import Agent, Payload, calling_process
from majordomus.providers.events import SOME_SUBAGENT, Event, Kind, Manners, Origin, Reply, Status, ToolKind
from majordomus.providers.formats import claude_payloads
from majordomus.providers.gemini import subagents

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside

_EDIT_TOOLS = "^(write_file|replace)$"
_OTHER_TOOLS = "^(?!(write_file|replace)$)"
_MILLISECONDS = 10_000
HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, _MILLISECONDS),
    ("prompt", "BeforeAgent", None, _MILLISECONDS),
    ("edit", "BeforeTool", _EDIT_TOOLS, _MILLISECONDS),
    ("edit", "AfterTool", _EDIT_TOOLS, _MILLISECONDS),
    ("compact", "PreCompress", "manual", _MILLISECONDS),
    ("end", "SessionEnd", None, _MILLISECONDS),
    ("activity", "BeforeTool", "^(run_shell_command|invoke_agent|mcp_majordomus_.*)$", _MILLISECONDS),
    ("activity", "AfterTool", _OTHER_TOOLS, _MILLISECONDS),
    ("activity", "Notification", None, _MILLISECONDS),
    ("activity", "AfterAgent", None, _MILLISECONDS),
)
_ACTIVITY: dict[str, Kind] = {
    "BeforeTool": "tool",
    "AfterTool": "tool_done",
    "Notification": "dialog",
    "AfterAgent": "turn_end",
}
_TOOLS: dict[str, ToolKind] = {"run_shell_command": "command", "invoke_agent": "subagent"}


class Gemini:
    id = "gemini"
    program = "gemini"
    manners = Manners(
        context_limit=40_000,
        waits_for_start=False,
        minds_an_empty_server=True,
        starts_again_after_compaction=False,
        hears_before_edit=False,
        prompts_again_at_turn_end=True,
    )

    def parse(self, hook: str, payload: Payload) -> Event | None:
        is_after_edit = hook == "edit" and payload.get("hook_event_name") == "AfterTool"
        if not (kind := "edited" if is_after_edit else claude_payloads.kind_of(hook, payload, _ACTIVITY)):
            return None
        event = claude_payloads.parse_event(kind, payload, claude_payloads.file_edits)
        if "tool_name" in payload and subagents.has_the_word(event.transcript, event.session):
            event = event._replace(subagent=SOME_SUBAGENT)
        if kind in ("tool", "tool_done"):
            return event._replace(tool=claude_payloads.tool_call(payload, _TOOLS, "mcp_majordomus_"))
        if kind == "dialog":
            is_question = claude_payloads.text_at(payload.get("details"), "type") == "ask_user"
            return event._replace(status=Status("waiting", "question" if is_question else "permission"))
        if kind == "turn_end":
            # Only the transcript tells an error from a model that had nothing to say.
            may_have_failed = payload.get("prompt_response") == "[no response text]"
            return event._replace(
                status=Status("unknown" if may_have_failed else "idle"), may_go_on=not may_have_failed
            )
        # The automatic trigger fires before every request, whether or not anything is compressed.
        return None if kind == "compact" and payload.get("trigger") == "auto" else event

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        if reply.denies:
            return {"decision": "deny", "reason": reply.text}
        if event.kind == "turn_end" and reply.text:
            return {"decision": "block", "reason": reply.text}
        return claude_payloads.word_reply(event, reply, HOOK_DEFINITIONS)

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        return calling_process(origin), True

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        return "" if variables.get("GEMINI_CLI") else None

    def session_in_call(self, meta: Payload) -> str | None:
        return None

    def thread_in(self, variables: Mapping[str, str]) -> str:
        return ""

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        return None, None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        from majordomus.providers.gemini.settings import find_settings  # No hook needs the readers of settings.

        return find_settings(root).is_trusted()

    def address(self, origin: Origin) -> str:
        return ""

    def outside(self) -> "Outside":
        from majordomus.providers.gemini import signs, transcript
        from majordomus.providers.outside import Outside

        return Outside(signs.look, transcript.last_words, transcript.recall)


AGENT: Agent = Gemini()
