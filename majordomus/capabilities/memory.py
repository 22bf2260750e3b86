"""What sessions are told, and what they leave behind."""

from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import capability
from majordomus.daemon.status import read_server
from majordomus.git.changes import Status
from majordomus.notes import authored as notes
from majordomus.notes.handovers import hand_over, handover_of, offered, recent_handovers
from majordomus.sessions import first_briefing as frozen
from majordomus.sessions.caller import named_session
from majordomus.views import json_types as shapes
from majordomus.views.board import peer_of
from majordomus.views.briefing import compose

_MOST_BYTES = 9_400


@capability("read", tool=True)
def context(call: Call) -> shapes.Context:
    """The briefing as of now: git, the open task, questions, the last handover, peers and decisions."""
    status = Status(call.checkout.root)
    space, server = call.space, read_server(call.checkout.state_dir)[0]
    first = frozen.frozen_briefing(space, frozen.session_in_view(space, call.session))
    session = call.session if call.session and not call.session["ended_at"] else None
    moved = f"{frozen.label_line(first)}; what it said of the task and the handover may not apply here"
    return {
        "text": compose(space, session, status.within(10), server, _MOST_BYTES),
        "briefing": first,
        "server": server,
        "warnings": [moved] if first["label"] in ("different_context", "diverged", "unknown") else [],
    }


@capability("read")
def briefing(call: Call, session: Annotated[str, "By default your own"] = "") -> shapes.Told:
    """The briefing that a session was first given, and how git has moved since."""
    space = call.space
    row = named_session(space, session) if session else frozen.session_in_view(space, call.session)
    first = frozen.frozen_briefing(space, row)
    return {"briefing": first, "told": frozen.frozen_text(space, row) if row and first["path"] else None}


@capability("read")
def sessions(call: Call, limit: int = 50) -> shapes.Sessions:
    """Past and present sessions, the latest first."""
    rows = call.space.db.rows("SELECT * FROM sessions ORDER BY id DESC LIMIT ?", limit)
    return {"sessions": [peer_of(call.space, row, call.session) for row in rows]}


@capability("read")
def session(call: Call, session: Annotated[str, "Its id, name or number"]) -> shapes.SessionStory:
    """What one session was told, and what it produced."""
    space = call.space
    row = named_session(space, session)
    made = {
        table: space.db.rows(f"SELECT * FROM {table} WHERE session_id = ?", row["id"])
        for table in ("handovers", "decisions", "questions")
    }
    return {
        "session": peer_of(space, row, call.session),
        **briefing(call, f"#{row['id']}"),
        "handovers": [handover_of(space, one) for one in made["handovers"]],
        "decisions": [notes.decision_of(space, one) for one in made["decisions"]],
        "questions": [notes.question_of(space, one) for one in made["questions"]],
    }


@capability("state", tool=True)
def handover(call: Call, objective: str, current_state: str, next_action: str) -> shapes.Handover:
    """Leave the next session on this branch what it needs. Git's state is added for you."""
    sections = {"objective": objective, "current_state": current_state, "next_action": next_action}
    return handover_of(call.space, hand_over(call.space, call.author(), sections, call.uid))


@capability("read", tool=True)
def handovers(call: Call, recent: Annotated[int, "List this many of every branch instead"] = 0) -> shapes.Handovers:
    """The handover for this branch, in full."""
    return {"handovers": recent_handovers(call.space, recent) if recent else offered(call.space)}


@capability("state", tool=True)
def decision(call: Call, what: str, why: str) -> shapes.Decision:
    """Record a choice that later sessions should keep to."""
    return notes.decide(call.space, call.author(), what, why, call.uid)


@capability("read", tool=True)
def decisions(call: Call, limit: int = 20) -> shapes.Decisions:
    """Recorded decisions, the latest first."""
    return {"decisions": notes.recent_decisions(call.space, limit)}


@capability("state", tool=True)
def question(call: Call, question: str) -> shapes.Question:
    """Ask what only a person can settle. Until it is answered, your task cannot be completed."""
    return notes.ask(call.space, call.author(), question, call.uid)


@capability("state", tool=True)
def answer(call: Call, id: int, answer: str) -> shapes.Question:
    """Record the answer to an open question."""
    return notes.answer(call.space, call.author(), id, answer)


@capability("read", tool=True)
def questions(call: Call, answered: Annotated[int, "How many answered ones to add"] = 10) -> shapes.Questions:
    """Open questions, then the last answered."""
    return {"questions": notes.questions(call.space, None, answered)}
