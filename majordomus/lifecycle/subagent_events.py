"""What happens when a session's subagent starts and stops, and which events are a subagent's."""

from majordomus.lifecycle.hook import Hook
from majordomus.messages import inbox
from majordomus.providers.events import SOME_SUBAGENT, Reply
from majordomus.sessions import receipts, subagents
from majordomus.sessions.records import Session
from majordomus.sessions.subagents import Subagent
from majordomus.state.database import Database


def at_subagent_start(hook: Hook) -> Reply:
    from majordomus.lifecycle.instructions import owe_instructions
    from majordomus.views.subagent_text import GREETING  # It loads the tasks, which a tool's hooks do without.

    if not hook.event.subagent:
        return Reply()
    _start(hook, hook.event.subagent, is_named=True)
    owe_instructions(hook, session := hook.arrived())
    with hook.space.db as db:
        return receipts.earlier_reply(db, hook.call_id) or hook.told(session, GREETING)


def at_subagent_end(hook: Hook) -> Reply:
    if hook.known() and hook.event.subagent:
        with hook.space.db as db:
            session = hook.seen()
            _stop(db, session, [one for one in subagents.under_way(db, session.id) if one.name == hook.event.subagent])
    return Reply()


def attributed(hook: Hook) -> Hook:
    """The hook, with the subagent that caused it. Without subagent events, that is inferred from tool events."""
    event = hook.event
    if event.tool and event.tool.kind == "subagent":
        if event.kind == "tool":
            _start(hook, hook.call_id, is_named=False)
        else:
            _stop_unnamed(hook, most=1)
        name = ""
    elif event.subagent == SOME_SUBAGENT:
        session = hook.known()
        under_way = subagents.under_way(hook.space.db, session.id) if session else []
        name = under_way[-1].name if under_way else ""
    else:
        if event.kind == "prompt":  # A subagent that was denied or interrupted reported no end.
            _stop_unnamed(hook)
        elif event.kind == "tool" and event.subagent:  # It may have been resumed, or be older than the hooks.
            _start(hook, event.subagent, is_named=True)
        return hook
    return hook._replace(event=event._replace(subagent=name))


def _start(hook: Hook, name: str, *, is_named: bool) -> None:
    if name:
        subagents.start(hook.space.db, hook.arrived().id, name, is_named=is_named)


def _stop_unnamed(hook: Hook, most: int | None = None) -> None:
    if session := hook.known():
        unnamed = [one for one in subagents.under_way(hook.space.db, session.id) if not one.is_named]
        _stop(hook.space.db, session, unnamed[:most])


def _stop(db: Database, session: Session, stopped: list[Subagent]) -> None:
    for subagent in stopped:
        with db:
            subagents.stop(db, subagent)
            if subagent.task_before:
                _offer_way_back(db, session, subagent)


def _offer_way_back(db: Database, session: Session, subagent: Subagent) -> None:
    # Few subagents leave anything to restore, and the others' hooks do without the tasks.
    from majordomus.tasks.records import TASKS
    from majordomus.tasks.restoring import lost
    from majordomus.views.subagent_text import way_back

    if (earlier := lost(db, session, subagent)) and (task := TASKS.by_id(db, earlier.id)):
        inbox.send_news(db, way_back(earlier, task), session_id=session.id, task_id=task.id)
