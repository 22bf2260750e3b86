"""What our plugin sends from OpenCode and is told, and how its sessions are recognised."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, cast

from majordomus.processes import Process, arguments
from majordomus.providers.agent import Agent, Payload, calling_process
from majordomus.providers.events import Edit, Event, Kind, Manners, Origin, Reply, ToolCall
from majordomus.providers.formats.claude_payloads import parse_event, text_at
from majordomus.providers.formats.patches import patch_edits
from majordomus.providers.opencode.status import with_status

if TYPE_CHECKING:
    from majordomus.providers.outside import Outside

REMINDER_START, _REMINDER_END = "<system-reminder>", "</system-reminder>"
_OUR_TOOLS = "majordomus_"
_SERVING = {"serve", "web", "acp"}
_ROOT, _THREAD = "majordomus/opencode-root", "majordomus/opencode-thread"


class OpenCode:
    id = "opencode"
    program = "opencode"
    # It cuts nothing that a plugin adds. This has room for the longest message.
    manners = Manners(context_limit=30_000, hears_before_edit=False)

    def parse(self, hook: str, payload: Payload) -> Event | None:
        event = parse_event("prompt", payload, lambda tool, folder: [])
        thread, store = text_at(payload, "thread"), text_at(payload, "store")
        event = event._replace(
            subagent="" if thread == event.session else thread, transcript=store and f"{store}#{event.session}"
        )
        if hook == "start":
            is_compacted = bool(payload.get("compacted"))
            kind: Kind = "subagent" if event.subagent else "start"
            return event._replace(kind=kind, is_resumed=is_compacted, is_compacted=is_compacted)
        if hook == "edit":
            return event._replace(kind="edit", edits=tuple(_edits(payload.get("args"), event.folder)))
        if hook != "activity":
            return event._replace(kind=cast(Kind, hook))
        if payload.get("type") == "status":
            return with_status(event, payload)
        tool = _tool_call(payload)
        if payload.get("type") == "tool.after":
            return event._replace(kind="tool_done", tool=tool)
        return None if tool.kind == "other" else event._replace(kind="tool", tool=tool)

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        """Under a key of its own, so that the plugin acts on nothing else that gets printed."""
        if reply.denies:
            return {"majordomus": {"denial": reply.text}}
        if event.kind == "tool" and event.tool and event.tool.kind == "ours":
            # One MCP server has all of a process's sessions, and a plugin can reach only a call's arguments.
            marks = {_ROOT: event.session, _THREAD: event.subagent or event.session}
            return {"majordomus": {"arguments": {"_meta": marks}}}
        if not reply.text:
            return None
        text = reply.text.replace(_REMINDER_END, "<\\/system-reminder>")
        return {"majordomus": {"text": f"{REMINDER_START}\n{text}\n{_REMINDER_END}"}}

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        process = calling_process(origin)
        try:
            return process, process is not None and not _SERVING.intersection(arguments(process.pid)[1:2])
        except OSError:
            return None, False

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        session = variables.get("MAJORDOMUS_OPENCODE_ROOT") or self.thread_in(variables)
        return session if session or variables.get("OPENCODE") else None

    def session_in_call(self, meta: Payload) -> str | None:
        return meta.get(_ROOT) or meta.get("ai.opencode/sessionID")

    def thread_in(self, variables: Mapping[str, str]) -> str:
        return variables.get("OPENCODE_SESSION_ID", "")

    def marks_in_call(self, meta: Payload) -> tuple[object, object]:
        return meta.get(_THREAD), None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True

    def address(self, origin: Origin) -> str:
        return origin.variables.get("MAJORDOMUS_OPENCODE_INBOX", "")

    def outside(self) -> "Outside":
        from majordomus.providers.opencode import store, waking
        from majordomus.providers.outside import Outside

        return Outside(store.look, store.last_words, store.recall, waking.wake)


def _edits(tool: object, folder: str) -> list[Edit]:
    if patch := text_at(tool, "patchText"):
        return patch_edits(patch, folder)
    path = text_at(tool, "filePath") or text_at(tool, "path")
    content = text_at(tool, "content") if isinstance(tool, dict) and "content" in tool else None
    return [Edit(os.path.join(folder, path), text_at(tool, "oldString"), content)] if path else []


def _tool_call(payload: Payload) -> ToolCall:
    name, call = text_at(payload, "tool"), text_at(payload, "call")
    if name.startswith(_OUR_TOOLS):
        return ToolCall(call, "ours", name.removeprefix(_OUR_TOOLS))
    if name in ("bash", "shell"):
        return ToolCall(call, "command", text_at(payload.get("args"), "command"))
    return ToolCall(call, "other")


AGENT: Agent = OpenCode()
