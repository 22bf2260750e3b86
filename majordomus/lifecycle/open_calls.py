"""What any event means for the tool calls that a session has begun."""

from majordomus.lifecycle.hook import Hook
from majordomus.lifecycle.sweeping import catch_up_on_commands
from majordomus.providers.events import ToolCall
from majordomus.sessions import tool_calls

_AFFECTING_CALLS = ("dialog", "edited", "prompt", "turn_end", "subagent_done", "compact", "end")
_CLOSING_SECONDS = 1  # Of the 3 s that Codex gives its end event.


def before_any_event(hook: Hook) -> None:
    """Update the open tool calls, which other events may end. A subagent may outlast its parent's turn."""
    db, event = hook.space.db, hook.event
    if event.kind not in _AFFECTING_CALLS or not (session := hook.known()):
        return
    running = tool_calls.running(db, session.id)
    calls = [call for call in running if event.kind in ("dialog", "end") or call.subagent == event.subagent]
    if event.kind == "edited":
        tool_calls.end(db, session.id, event.subagent, ToolCall("", "other"), hook.space.root)
    elif calls and event.kind != "compact":
        with db:
            (tool_calls.note_dialog if event.kind == "dialog" else tool_calls.cut_off)(db, calls)
    if event.kind in ("compact", "end"):  # A handover is about to be derived.
        catch_up_on_commands(hook.space, _CLOSING_SECONDS)


def leaves_a_look(hook: Hook) -> bool:
    """Whether, after this event, a command has ended whose changes nobody has looked for."""
    event = hook.event
    may_end_one = event.kind in ("prompt", "turn_end", "subagent_done") or (event.tool and event.kind == "tool_done")
    return bool(may_end_one) and any(call.ended_at for call in tool_calls.awaiting_look(hook.space.db))
