"""What Codex CLI's hooks send and are told, and how its sessions are recognised."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from majordomus.processes import Process, arguments
from majordomus.providers.agent import Agent, Payload, calling_process
from majordomus.providers.events import Edit, Event, Kind, Manners, Origin, Reply, Status, ToolKind
from majordomus.providers.formats import claude_payloads
from majordomus.providers.formats.patches import patch_edits

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside

# Never change these, nor their command: Codex trusts a hook by its hash, so every user's would be turned off.
HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, 10),
    ("prompt", "UserPromptSubmit", None, 10),
    ("edit", "PreToolUse", "Edit|Write", 10),
    ("compact", "PreCompact", None, 10),
    ("end", "SessionEnd", None, 3),
    ("activity", "PreToolUse", "Bash|request_user_input.*", 10),
    ("activity", "PostToolUse", None, 10),
    ("activity", "PermissionRequest", None, 10),
    ("activity", "Stop", None, 10),
    ("activity", "Interrupt", None, 3),
    ("activity", "SubagentStart", None, 10),
    ("activity", "SubagentStop", None, 10),
)
_ACTIVITY: dict[str, Kind] = {**claude_payloads.ACTIVITY, "Interrupt": "turn_end"}
_TOOLS: dict[str, ToolKind] = {"Bash": "command"}


class Codex:
    id = "codex"
    program = "codex"
    manners = Manners()

    def parse(self, hook: str, payload: Payload) -> Event | None:
        def edits(tool: Payload, folder: str) -> list[Edit]:
            return patch_edits(tool["command"], payload.get("workspace_cwd") or folder)

        if not (kind := claude_payloads.kind_of(hook, payload, _ACTIVITY)):
            return None
        event = claude_payloads.parse_event(kind, payload, edits)
        if kind in ("tool", "tool_done", "dialog"):
            event = event._replace(tool=claude_payloads.tool_call(payload, _TOOLS, "mcp__majordomus__"))
        if kind == "tool" and payload.get("tool_name") == "request_user_input":  # Its `_async` twin does not wait.
            return event._replace(kind="dialog", status=Status("waiting", "question"))
        if kind == "dialog":
            return event._replace(status=Status("waiting", "permission"))
        return event._replace(status=Status("idle"), may_go_on=event.name == "Stop") if kind == "turn_end" else event

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        return claude_payloads.word_reply(event, reply, HOOK_DEFINITIONS)

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        process = calling_process(origin)
        try:
            return process, process is not None and "app-server" not in arguments(process.pid)
        except OSError:
            return None, False

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        return variables.get("CODEX_SESSION_ID") or None

    def session_in_call(self, meta: Payload) -> str | None:
        return meta.get("sessionId")

    def thread_in(self, variables: Mapping[str, str]) -> str:
        return variables.get("CODEX_THREAD_ID", "")

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        return meta.get("threadId"), None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True

    def address(self, origin: Origin) -> str:
        return origin.variables.get("CODEX_HOME") or f"{origin.variables.get('HOME', '')}/.codex"

    def outside(self) -> "Outside":
        from majordomus.providers.codex import signs, transcript, waking
        from majordomus.providers.outside import Outside

        return Outside(signs.look, transcript.last_words, transcript.recall, waking.wake)


AGENT: Agent = Codex()
