"""What Claude Code's hooks send and are told, and how its sessions are recognised."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from majordomus.processes import Process, look_up
from majordomus.providers.agent import Agent, Payload, calling_process
from majordomus.providers.events import Event, Kind, Manners, Origin, Reply, Status, ToolKind
from majordomus.providers.formats import claude_payloads

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside

HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, 10),
    ("prompt", "UserPromptSubmit", None, 10),
    ("edit", "PreToolUse", "Edit|Write|MultiEdit|NotebookEdit", 10),
    ("compact", "PreCompact", None, 10),
    ("end", "SessionEnd", None, 10),
    ("activity", "PreToolUse", "Bash|mcp__majordomus__.*|majordomus-.*", 10),  # The last is for Copilot CLI.
    ("activity", "PostToolUse", None, 10),
    ("activity", "PostToolUseFailure", None, 10),
    ("activity", "PermissionRequest", None, 10),
    ("activity", "Stop", None, 10),
    ("activity", "StopFailure", None, 10),
    ("activity", "SubagentStart", None, 10),
    ("activity", "SubagentStop", None, 10),
)
_ACTIVITY: dict[str, Kind] = {**claude_payloads.ACTIVITY, "PostToolUseFailure": "tool_done", "StopFailure": "turn_end"}
_TOOLS: dict[str, ToolKind] = {"Bash": "command"}


class ClaudeCode:
    id = "claude-code"
    program = "claude"
    manners = Manners(hears_at_turn_end=True)

    def parse(self, hook: str, payload: Payload) -> Event | None:
        if not (kind := claude_payloads.kind_of(hook, payload, _ACTIVITY)):
            return None
        event = claude_payloads.parse_event(kind, payload, claude_payloads.file_edits)
        if kind in ("tool", "tool_done", "dialog"):
            event = event._replace(tool=claude_payloads.tool_call(payload, _TOOLS, "mcp__majordomus__"))
        if kind == "dialog":
            is_question = payload.get("tool_name") == "AskUserQuestion"
            return event._replace(status=Status("waiting", "question" if is_question else "permission"))
        if event.name == "StopFailure":
            is_limit = payload.get("error") in ("rate_limit", "billing_error")
            return event._replace(status=Status("stalled", "usage limit" if is_limit else "API error"))
        return event._replace(status=Status("idle"), may_go_on=True) if kind == "turn_end" else event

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

    def thread_in(self, variables: Mapping[str, str]) -> str:
        return ""

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        return None, meta.get("claudecode/toolUseId")

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True

    def address(self, origin: Origin) -> str:
        return origin.variables.get("CLAUDE_CODE_MESSAGING_SOCKET", "")

    def outside(self) -> "Outside":
        from majordomus.providers.claude_code import signs, transcript, waking
        from majordomus.providers.outside import Outside

        return Outside(signs.look, transcript.last_words, transcript.recall, waking.wake)


AGENT: Agent = ClaudeCode()
