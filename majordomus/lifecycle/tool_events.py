"""Keeping track of when a session's tools run. What a command changed is worked out later, in `shell_edits.py`."""

import time

from majordomus.lifecycle.hook import Hook
from majordomus.providers.events import Reply, ToolCall
from majordomus.sessions import command_traits, receipts, subagents, tool_calls
from majordomus.sessions.tool_calls import RecordedCall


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
