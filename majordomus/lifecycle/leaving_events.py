"""What happens when a session is about to lose its context: at a compaction, and at its end."""

from majordomus.lifecycle import closing
from majordomus.lifecycle.hook import Hook
from majordomus.lifecycle.instructions import owe_instructions
from majordomus.lifecycle.pruning import prune
from majordomus.providers.events import Reply
from majordomus.sessions import records as sessions


def before_compaction(hook: Hook) -> Reply:
    if hook.known() and hook.arrived():
        closing.before_compaction(hook.space, session := hook.seen(), hook.call_id)
        owe_instructions(hook, session, again=True)
        if not hook.agent.manners.starts_again_after_compaction:
            sessions.owe_briefing(hook.space.db, session)
    return Reply()


def at_end(hook: Hook) -> Reply:
    if (session := hook.known()) and not session.ended_at:
        closing.close(hook.space, session, "ended", {})
        prune(hook.space)
    return Reply()
