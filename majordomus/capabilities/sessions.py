"""What sessions are told, and what became of each."""

from contextlib import suppress
from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TOOL, capability
from majordomus.daemon.status import read_server
from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.notes import decisions, handovers, questions
from majordomus.owed.branch_places import Places
from majordomus.sessions import first_briefing, records
from majordomus.sessions.roster import Roster
from majordomus.tasks import stints
from majordomus.tasks.landings import Landings
from majordomus.views import json_types
from majordomus.views.as_json import decision_json, first_briefing_json, question_json
from majordomus.views.board import peer_json
from majordomus.views.briefing import compose, read_notes
from majordomus.views.git_text import first_briefing_line
from majordomus.views.placed_handovers import placed_json

_MOST_BYTES = 9_400


@capability("read", TOOL)
def context(call: Call) -> json_types.Context:
    """The current briefing: what is owed."""
    status = Status(call.checkout.root)
    space, server = call.space, read_server(call.checkout.state_dir)[0]
    first = first_briefing_json(space, first_briefing.session_in_view(space, call.session))
    session = call.session if call.session and not call.session.ended_at else None
    moved = f"{first_briefing_line(first)}; what it said of the task and the handover may not apply here"
    return {
        "text": compose(space, read_notes(space), session, status.within(10), server, _MOST_BYTES),
        "briefing": first,
        "server": server,
        "warnings": [moved] if first["label"] in ("different_context", "diverged", "unknown") else [],
    }


@capability("read", ROUTE)
def briefing(call: Call, session: Annotated[str, "By default your own"] = "") -> json_types.Told:
    """The briefing that a session was first given, and how git has moved since."""
    space = call.space
    chosen = records.named(space.db, session) if session else first_briefing.session_in_view(space, call.session)
    first = first_briefing_json(space, chosen)
    return {"briefing": first, "told": first_briefing.text_of(space, chosen) if chosen and first["path"] else None}


@capability("read", ROUTE)
def sessions(call: Call, limit: int = 50) -> json_types.Sessions:
    """Past and present sessions, the latest first."""
    space, roster = call.space, Roster(call.space)
    return {"sessions": [peer_json(space, roster, one, call.session) for one in records.latest(space.db, limit)]}


@capability("read", ROUTE)
def session(call: Call, session: Annotated[str, "Its id, name or number"]) -> json_types.SessionStory:
    """What one session was told, and what it produced."""
    space, places = call.space, Places(call.space)
    chosen = records.named(space.db, session)
    asked, worked_on = questions.of_session(space.db, chosen.id), stints.of_session(space.db, chosen.id)
    unanswered = [one for one in asked if not one.answered_at]
    peer = peer_json(space, Roster(space), chosen, call.session, unanswered=unanswered)
    if worked_on:
        peer["task"], peer["intent"] = worked_on[-1].task_id, worked_on[-1].intent
    return {
        "session": peer,
        "tasks": [{"id": one.task_id, "intent": one.intent, "outcome": one.outcome} for one in worked_on],
        **briefing(call, f"#{chosen.id}"),
        "handovers": [placed_json(space, places, one) for one in handovers.of_session(space.db, chosen.id)],
        "decisions": [decision_json(space, one) for one in decisions.of_session(space.db, chosen.id)],
        "questions": [question_json(space.db, one) for one in asked],
    }


@capability("state", ("server",))
def sweep(call: Call) -> bool:
    """Close the sessions that have gone, and note what has landed, and say whether an agent is seen to be alive."""
    with suppress(Refusal):  # Git may be busy, and this runs again in a moment.
        Landings(call.space).record_all()
    roster = Roster(call.space)
    return any(one.owns_process and roster.is_seen_alive(one) for one in roster.attached)
