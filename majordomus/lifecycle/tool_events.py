"""What happens before and after a tool that is no edit."""

import time

from majordomus.lifecycle.hook import Hook
from majordomus.providers.events import Reply
from majordomus.sessions import receipts, subagents, tool_calls
from majordomus.sessions.tool_calls import RecordedCall


def before_tool(hook: Hook) -> Reply:
    hook.arrived()
    with hook.space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session, event = hook.seen(), hook.event
        if tool := event.tool:
            mentions = subagents.mentions(tool)
            call = RecordedCall(session.id, tool.id, tool.kind, event.subagent, mentions, hook.space.root, time.time())
            tool_calls.begin(db, call)
        return hook.told(session) if hook.agent.manners.hears_before_edit else Reply()


def after_tool(hook: Hook) -> Reply:
    hook.arrived()
    with hook.space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session = hook.seen()
        if hook.event.tool:
            tool_calls.end(db, session.id, hook.event.tool)
        return hook.told(session)
