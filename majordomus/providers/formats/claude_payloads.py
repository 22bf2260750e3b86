"""What Claude Code sends a hook and takes as its reply. Codex and Gemini CLI have taken the format over."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import cast

from majordomus.errors import Refusal
from majordomus.providers.agent import Payload
from majordomus.providers.events import Edit, Event, Kind, Reply, ToolCall, ToolKind

# (our event, the provider's event, the matcher, the time limit in the provider's unit)
Definition = tuple[str, str, str | None, int]

_LONGEST_SESSION_ID = 200
# Those that share the `activity` shim, and that Codex has under the same name.
ACTIVITY: dict[str, Kind] = {
    "PreToolUse": "tool",
    "PostToolUse": "tool_done",
    "PermissionRequest": "dialog",
    "Stop": "turn_end",
    "SubagentStart": "subagent",
    "SubagentStop": "subagent_done",
}


def kind_of(hook: str, payload: Payload, activity: Mapping[str, Kind]) -> Kind | None:
    return activity.get(text_at(payload, "hook_event_name")) if hook == "activity" else cast(Kind, hook)


def parse_event(kind: Kind, payload: Payload, edits: Callable[[Payload, str], list[Edit]]) -> Event:
    """`edits` is given the tool's input and the session's folder."""
    session, folder = payload.get("session_id"), payload.get("cwd", ".")
    if not isinstance(session, str) or not 0 < len(session) <= _LONGEST_SESSION_ID or not session.isprintable():
        raise Refusal("the payload has no usable session_id")
    if not isinstance(folder, str):
        raise Refusal("the payload has no usable cwd")
    is_resumed = payload.get("source") in ("resume", "compact")
    changes = edits(payload["tool_input"], folder) if kind == "edit" else []
    name, transcript = text_at(payload, "hook_event_name"), text_at(payload, "transcript_path")
    event = Event(kind, session, folder, is_resumed, tuple(changes), name, transcript, text_at(payload, "agent_id"))
    return event._replace(is_compacted=payload.get("source") == "compact")


def tool_call(payload: Payload, kinds: Mapping[str, ToolKind], our_prefix: str) -> ToolCall:
    """`our_prefix` is what stands before the name of one of our MCP tools."""
    name, call = text_at(payload, "tool_name"), text_at(payload, "tool_use_id")
    if name.startswith(our_prefix):
        return ToolCall(call, "ours", name.removeprefix(our_prefix))
    kind = kinds.get(name, "other")
    text, duration = text_at(payload.get("tool_input"), "command"), payload.get("duration_ms")
    seconds = duration / 1000 if isinstance(duration, int | float) else None
    return ToolCall(call, kind, text if kind == "command" else "", seconds)


def text_at(fields: object, key: str) -> str:
    """'' where there is no text under that key."""
    value = fields.get(key) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


def file_edits(tool: Payload, folder: str) -> list[Edit]:
    """Of a tool that changes one file."""
    path = tool.get("file_path") or tool.get("notebook_path")
    replaced = "\n".join(change.get("old_string", "") for change in tool.get("edits", [tool]))
    return [Edit(os.path.join(folder, path), replaced, tool.get("content"))] if path else []


def word_reply(event: Event, reply: Reply, definitions: Sequence[Definition]) -> dict[str, object] | None:
    if reply.denies:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
    if not reply.text:
        return None
    # With a hook on each side of an edit, the later one is where the model hears text.
    names = {ours: name for ours, name, *_ in definitions}
    name = names.get("edit" if event.kind == "edited" else event.kind, event.name)
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": reply.text}}
