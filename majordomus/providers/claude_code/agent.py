"""What Claude Code's hooks send and are told, and how its sessions are recognised."""

from collections.abc import Mapping

from majordomus.processes import Process, look_up
from majordomus.providers.agent import Payload, calling_process
from majordomus.providers.events import Event, Kind, Manners, Origin, Reply
from majordomus.providers.formats import claude_payloads

HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, 10),
    ("prompt", "UserPromptSubmit", None, 10),
    ("edit", "PreToolUse", "Edit|Write|MultiEdit|NotebookEdit", 10),
    ("compact", "PreCompact", None, 10),
    ("end", "SessionEnd", None, 10),
)


class ClaudeCode:
    id = "claude-code"
    program = "claude"
    manners = Manners()

    def parse(self, hook: Kind, payload: Payload) -> Event | None:
        return claude_payloads.parse_event(hook, payload, claude_payloads.file_edits)

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        return claude_payloads.word_reply(event, reply, HOOK_DEFINITIONS)

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        pid = origin.variables.get("CLAUDE_PID", "")
        try:
            return look_up(int(pid)) if pid.isdecimal() else calling_process(origin), True
        except OSError:
            return None, False

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        session = variables.get("CLAUDE_CODE_SESSION_ID", "")
        return session if session or variables.get("CLAUDECODE") else None

    def session_in_call(self, meta: Payload) -> str | None:
        return None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True
