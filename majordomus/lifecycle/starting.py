"""Briefing a session that starts, resumes or has been compacted."""

from majordomus.daemon.status import read_server
from majordomus.git.changes import Status
from majordomus.git.label import movement_text
from majordomus.lifecycle.hook import Hook
from majordomus.lifecycle.instructions import owe_instructions
from majordomus.lifecycle.sweeping import sweep
from majordomus.providers.events import Reply
from majordomus.sessions import baselines, first_briefing, receipts
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import facts
from majordomus.state.damage import DAMAGE_FACT
from majordomus.state.faults import log_fault
from majordomus.workspace import Workspace

_STATUS_SECONDS = 1.5
_CLOSING_SECONDS = 2
_MOST_CHARACTERS = 10_000  # Also for an agent that would take more.
_HEADROOM = 600  # For a line that travels with the briefing.


def at_start(hook: Hook) -> Reply:
    """Where the provider does not wait for this hook, the briefing is left for the first prompt."""
    session, text = _brief(hook)
    owe_instructions(hook, session)
    if hook.agent.manners.waits_for_start:
        with hook.space.db as db:
            _mark_delivered(hook.space, session, text)
            return receipts.earlier_reply(db, hook.call_id) or hook.told(session, text)
    if hook.event.is_resumed:
        sessions.owe_briefing(hook.space.db, session)
    return Reply()


def at_prompt(hook: Hook) -> Reply:
    space, session = hook.space, hook.arrived()
    briefing = first_briefing.text_of(space, session) if session.owed_briefing == "first" and session.briefed else None
    moved = _movement(space, session) if briefing or not session.owed_briefing else ""
    if session.owed_briefing and not briefing:
        _, briefing = _brief(hook)
    if briefing:
        owe_instructions(hook, session)
    with space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session = hook.seen()
        if briefing:
            _mark_delivered(space, session, briefing)
        else:
            _mark_told(space, session)
        return hook.told(session, briefing, moved)


def _brief(hook: Hook) -> tuple[Session, str]:
    space = hook.space
    status = Status(space.root)  # It runs beside the rest.
    from majordomus.views.briefing import (  # It loads while git runs, and most prompts do without it.
        compose,
        read_notes,
    )

    server = _server_state(space)
    # First, so that a session which died here is not taken for one that shared the checkout with this.
    sweep(space, writes=True, seconds=_CLOSING_SECONDS)
    notes = read_notes(space)
    dirty = status.within(_STATUS_SECONDS)
    snapshot = baselines.snapshot_of(space.root, dirty)
    with space.db as db:
        before = hook.attach()
        if not baselines.find(db, before.id, space.root):
            baselines.take(db, before.id, space.checkout, snapshot)
        session = sessions.change(db, before, before._replace(briefed=True))
    room = min(hook.agent.manners.context_limit, _MOST_CHARACTERS) - _HEADROOM
    text = compose(space, notes, session, dirty, server, room)
    if not before.briefed:
        first_briefing.keep(space, session, text)
    return session, text


def _mark_delivered(space: Workspace, session: Session, briefing: str) -> None:
    from majordomus.views.briefing import damage_line

    _mark_told(space, session)
    if (damage := damage_line(space)) and damage in briefing:
        facts.drop(space.db, DAMAGE_FACT)


def _mark_told(space: Workspace, session: Session) -> None:
    """Note that the session has been told where git stands, and is owed no briefing."""
    branch, head = space.checkout.position()
    sessions.change(space.db, session, session._replace(branch=branch, head=head, owed_briefing=None))


def _server_state(space: Workspace) -> str:
    checkout = space.checkout
    state, _ = read_server(checkout.state_dir, 0.3)
    if state in ("ready", "starting") or not space.settings.ensure_server:
        return state
    from majordomus.daemon.launch import ensure_in_background

    try:
        return ensure_in_background(checkout, state)
    except OSError as error:  # The briefing matters more.
        log_fault(checkout.state_dir, "starting the server", error)
        return state


def _movement(space: Workspace, session: Session) -> str:
    was = session.branch, session.head
    return "" if was == space.checkout.position() else f"majordomus: {movement_text(space.checkout, *was)}."
