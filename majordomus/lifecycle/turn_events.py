"""What happens when an agent stops for a dialog, or ends its turn."""

from majordomus.lifecycle.hook import Hook
from majordomus.messages import inbox
from majordomus.providers.events import Reply, Status
from majordomus.sessions import receipts
from majordomus.sessions.roster import Roster


def at_dialog(hook: Hook) -> Reply:
    hook.arrived()
    with hook.space.db:
        hook.seen()
    return Reply()


def at_turn_end(hook: Hook) -> Reply:
    """Keep the agent going if a person's message is waiting. An agent's message never does that."""
    space, event, manners = hook.space, hook.event, hook.agent.manners
    session = hook.arrived()
    with space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        can_go_on = event.may_go_on and not event.subagent
        due = inbox.due_to_wake(db, session) if can_go_on else []
        if due and (manners.hears_at_turn_end or manners.prompts_again_at_turn_end):
            return _prolong(hook._replace(event=event._replace(status=Status("working"))), due)
        session = hook.seen()
    if due:
        from majordomus.lifecycle.waking import wake  # Seldom needed, and it loads what watches agents.

        wake(space, Roster(space), session)
    return Reply()


def _prolong(hook: Hook, due: list[inbox.Message]) -> Reply:
    from majordomus.views.message_text import WAKING_SENTENCE

    session = hook.seen()
    if hook.agent.manners.hears_at_turn_end:
        return hook.told(session)
    inbox.note_woken(hook.space.db, due)
    return receipts.keep(hook.space.db, hook.call_id, Reply(WAKING_SENTENCE))
