"""What Gemini CLI's hooks send and are told, and how its sessions are recognised."""

from collections.abc import Mapping

from majordomus.processes import Process
from majordomus.providers.agent import Payload, calling_process
from majordomus.providers.events import Event, Kind, Manners, Origin, Reply
from majordomus.providers.formats import claude_payloads

_EDIT_TOOLS = "^(write_file|replace)$"
_MILLISECONDS = 10_000
HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, _MILLISECONDS),
    ("prompt", "BeforeAgent", None, _MILLISECONDS),
    ("edit", "BeforeTool", _EDIT_TOOLS, _MILLISECONDS),
    ("edit", "AfterTool", _EDIT_TOOLS, _MILLISECONDS),
    ("compact", "PreCompress", "manual", _MILLISECONDS),
    ("end", "SessionEnd", None, _MILLISECONDS),
)


class Gemini:
    id = "gemini"
    program = "gemini"
    manners = Manners(waits_for_start=False, starts_again_after_compaction=False, hears_before_edit=False)

    def parse(self, hook: Kind, payload: Payload) -> Event | None:
        is_after_edit = hook == "edit" and payload.get("hook_event_name") == "AfterTool"
        event = claude_payloads.parse_event("edited" if is_after_edit else hook, payload, claude_payloads.file_edits)
        # The automatic trigger fires before every request, whether or not anything is compressed.
        return None if hook == "compact" and payload.get("trigger") == "auto" else event

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        if reply.denies:
            return {"decision": "deny", "reason": reply.text}
        return claude_payloads.word_reply(event, reply, HOOK_DEFINITIONS)

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        return calling_process(origin), True

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        return "" if variables.get("GEMINI_CLI") else None

    def session_in_call(self, meta: Payload) -> str | None:
        return None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        from majordomus.providers.gemini.settings import find_settings  # No hook needs the readers of settings.

        return find_settings(root).is_trusted()
