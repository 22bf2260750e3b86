"""Passing each of a session's events to its handler.

With no server, a hook waits for every import. So each event loads only its own handler.
"""

from collections.abc import Callable

from majordomus.lifecycle import open_calls
from majordomus.lifecycle.hook import Hook
from majordomus.providers.events import Kind, Reply

_ONLY_THE_SESSIONS = ("start", "prompt", "compact", "end")


def handle(hook: Hook) -> Reply:
    if hook.event.subagent or hook.event.tool or hook.event.kind == "prompt":
        from majordomus.lifecycle.subagent_events import attributed

        hook = attributed(hook)
    if hook.event.subagent and hook.event.kind in _ONLY_THE_SESSIONS:
        return Reply()
    open_calls.before_any_event(hook)
    return _handler(hook.event.kind)(hook)


def _handler(kind: Kind) -> Callable[[Hook], Reply]:
    match kind:
        case "start" | "prompt":
            from majordomus.lifecycle.starting import at_prompt, at_start

            return at_start if kind == "start" else at_prompt
        case "edit" | "edited":
            from majordomus.lifecycle.edit_events import after_edit, before_edit

            return before_edit if kind == "edit" else after_edit
        case "tool" | "tool_done":
            from majordomus.lifecycle.tool_events import after_tool, before_tool

            return before_tool if kind == "tool" else after_tool
        case "dialog" | "turn_end":
            from majordomus.lifecycle.turn_events import at_dialog, at_turn_end

            return at_dialog if kind == "dialog" else at_turn_end
        case "subagent" | "subagent_done":
            from majordomus.lifecycle.subagent_events import at_subagent_end, at_subagent_start

            return at_subagent_start if kind == "subagent" else at_subagent_end
        case "compact" | "end":
            from majordomus.lifecycle.leaving_events import at_end, before_compaction

            return before_compaction if kind == "compact" else at_end
