"""Briefing a session that starts, resumes or has been compacted."""

from collections.abc import Callable

from majordomus.daemon.status import read_server
from majordomus.git.changes import Status
from majordomus.lifecycle.sweeping import sweep
from majordomus.sessions import baselines, first_briefing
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


def brief(space: Workspace, attach: Callable[[], Session], most_characters: int) -> tuple[Session, str]:
    status = Status(space.root)  # It runs beside the rest.
    from majordomus.views.briefing import compose  # It loads while git runs, and most prompts do without it.

    server = _server_state(space)
    # First, so that a session which died here is not taken for one that shared the checkout with this.
    sweep(space, writes=True, seconds=_CLOSING_SECONDS)
    dirty = status.within(_STATUS_SECONDS)
    snapshot = baselines.snapshot_of(space.root, dirty)
    with space.db as db:
        before = attach()
        if not baselines.find(db, before.id, space.root):
            baselines.take(db, before.id, space.checkout, snapshot)
        session = sessions.change(db, before, before._replace(briefed=True))
    text = compose(space, session, dirty, server, min(most_characters, _MOST_CHARACTERS) - _HEADROOM)
    if not before.briefed:
        first_briefing.keep(space, session, text)
    return session, text


def mark_delivered(space: Workspace, session: Session, briefing: str) -> None:
    from majordomus.views.briefing import damage_line

    mark_told(space, session)
    if (damage := damage_line(space)) and damage in briefing:
        facts.drop(space.db, DAMAGE_FACT)


def mark_told(space: Workspace, session: Session) -> None:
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
