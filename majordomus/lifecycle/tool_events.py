"""Keeping track of when a session's tools run. What a command changed is worked out later, in `shell_edits.py`."""

import time

from majordomus.lifecycle.hook import Hook
from majordomus.lifecycle.sweeping import catch_up_on_commands
from majordomus.providers.events import Reply, ToolCall
from majordomus.sessions import command_traits, receipts, subagents, tool_calls
from majordomus.sessions.tool_calls import RecordedCall

_AFFECTING_CALLS = ("dialog", "edited", "prompt", "turn_end", "subagent_done", "compact", "end")
_CLOSING_SECONDS = 1  # Of the 3 s that Codex gives its end event.


def before_tool(hook: Hook) -> Reply:
    hook.arrived()
    with hook.space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session = hook.seen()
        if tool := hook.event.tool:
            tool_calls.begin(db, _begun(hook, session.id, tool))
        return hook.told(session) if hook.agent.manners.hears_before_edit else Reply()


def after_tool(hook: Hook) -> Reply:
    hook.arrived()
    with hook.space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session = hook.seen()
        if hook.event.tool:
            tool_calls.end(db, session.id, hook.event.subagent, hook.event.tool, hook.space.root)
        return hook.told(session)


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


def _begun(hook: Hook, session_id: int, tool: ToolCall) -> RecordedCall:
    mentions = subagents.mentions(tool)
    call = RecordedCall(session_id, tool.id, tool.kind, hook.event.subagent, mentions, hook.space.root, time.time())
    if tool.kind != "command":
        return call
    return call._replace(
        removes=command_traits.removes(tool.text),
        brings_in=command_traits.brings_in(tool.text),
        judges_work=command_traits.judges_work(tool.text),
        needs_look=True,
    )
