"""What Copilot CLI's hooks send and are told, and how its sessions are recognised."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from majordomus.processes import Process
from majordomus.providers.agent import Agent, Payload, calling_process
from majordomus.providers.copilot.sessions import session_of_subagent, transcript_of
from majordomus.providers.events import IDLE, Edit, Event, Kind, Manners, Origin, Reply, Status, ToolKind
from majordomus.providers.formats import claude_payloads
from majordomus.providers.formats.claude_payloads import text_at
from majordomus.providers.formats.patches import patch_edits

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside

ROOT_VARIABLE = "COPILOT_PROJECT_DIR"  # The CLI gives it to hooks, and not to commands.
# Under Claude Code's names for the events, the payloads are those that it sends to Claude Code's hooks.
HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, 10),
    ("prompt", "UserPromptSubmit", None, 10),
    ("edit", "PreToolUse", "Edit|Write", 10),
    ("compact", "PreCompact", None, 10),
    ("end", "SessionEnd", None, 10),
    ("activity", "PreToolUse", "Bash|majordomus-.*", 10),
    ("activity", "PostToolUse", None, 10),
    ("activity", "PostToolUseFailure", None, 10),
    ("activity", "Notification", None, 10),
    ("activity", "Stop", None, 10),
    ("activity", "SubagentStart", None, 10),
    ("activity", "SubagentStop", None, 10),
)
_ACTIVITY: dict[str, Kind] = {
    "PreToolUse": "tool",
    "PostToolUse": "tool_done",
    "PostToolUseFailure": "tool_done",
    "Stop": "turn_end",
    "SubagentStop": "subagent_done",
}
_DIALOGS = {"permission_prompt": Status("waiting", "permission"), "elicitation_dialog": Status("waiting", "question")}
_TOOLS: dict[str, ToolKind] = {"Bash": "command"}


class Copilot:
    id = "copilot"
    program = "copilot"
    # It waits for the start hook, but may run the prompt's first. After a tool, it cuts text at 10 KiB.
    manners = Manners(waits_for_start=False, starts_again_after_compaction=False, prompts_again_at_turn_end=True)

    def parse(self, hook: str, payload: Payload) -> Event | None:
        kind = _activity(payload) if hook == "activity" else claude_payloads.kind_of(hook, payload, {})
        is_stray_subagent = "parent_agent_id" in payload and not payload.get("session_id")
        if not kind or is_stray_subagent:
            return None
        event = claude_payloads.parse_event(kind, payload, _edits)
        if kind in ("tool", "tool_done"):
            return event._replace(tool=claude_payloads.tool_call(payload, _TOOLS, "majordomus-"))
        if kind == "dialog":
            return event._replace(status=_DIALOGS[payload["notification_type"]])
        return event._replace(status=IDLE, may_go_on=True) if kind == "turn_end" else event

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        if reply.denies:
            return {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
        if not reply.text:
            return None
        if event.kind == "turn_end":
            return {"decision": "block", "reason": reply.text}
        return {"additionalContext": reply.text}

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        return calling_process(origin), True

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        return variables.get("COPILOT_AGENT_SESSION_ID") or None

    def session_in_call(self, meta: Payload) -> str | None:
        return None

    def thread_in(self, variables: Mapping[str, str]) -> str:
        return self.session_in(variables) or ""  # A subagent's commands get an id of their own.

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        return None, None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True

    def address(self, origin: Origin) -> str:
        return ""

    def outside(self) -> "Outside":
        from majordomus.providers.copilot import signs, transcript
        from majordomus.providers.outside import Outside

        return Outside(signs.look, transcript.last_words, transcript.recall)


def claim(payload: Payload, origin: Origin) -> Payload | None:
    """The payload, with what its origin adds to it, if Copilot CLI has run the hook."""
    variables = origin.variables
    if ROOT_VARIABLE not in variables:
        return None
    # A subagent's events come under its own id, and few events name the transcript.
    parent = text_at(payload, "parent_agent_id")
    session = session_of_subagent(parent, origin) if parent else _session_in(payload)
    return {**payload, "session_id": session, "transcript_path": transcript_of(session, variables)}


def _session_in(payload: Payload) -> str:
    return text_at(payload, "session_id") or text_at(payload, "sessionId")


def _activity(payload: Payload) -> Kind | None:
    """The kind of event. Dialogs are read from notifications: permission requests also fire for approved calls."""
    if text_at(payload, "notification_type") in _DIALOGS:
        return "dialog"
    if "agentName" in payload and "hook_event_name" not in payload:
        return "subagent"
    return _ACTIVITY.get(text_at(payload, "hook_event_name"))


def _edits(tool: Any, folder: str) -> list[Edit]:
    if isinstance(tool, str):  # GPT models edit with `apply_patch`.
        return patch_edits(tool, folder)
    path = text_at(tool, "path")
    return [Edit(os.path.join(folder, path), text_at(tool, "old_str"), tool.get("file_text"))] if path else []


AGENT: Agent = Copilot()
