"""What sessions leave behind."""

from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.git.checkout import checkout_at
from majordomus.messages import notices
from majordomus.messages.notices import Notice
from majordomus.notes import decisions as decision_table
from majordomus.notes import handovers as handover_table
from majordomus.notes import questions as question_table
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.tasks.records import own_task
from majordomus.views import json_types
from majordomus.views.as_json import decision_json, handover_json, question_json
from majordomus.views.note_text import answer_news


@capability("state", TOOL)
def handover(call: Call, objective: str, current_state: str, next_action: str) -> json_types.Handover:
    """Leave the next session on this branch what it needs. Git's state is added for you."""
    sections = {"objective": objective, "current_state": current_state, "next_action": next_action}
    author = call.author()
    return handover_json(
        call.checkout, handover_table.hand_over(call.space, author, _task_id(call, author), sections, call.uid)
    )


@capability("read", TOOL)
def handovers(call: Call, recent: Annotated[int, "List this many of every branch instead"] = 0) -> json_types.Handovers:
    """The handover for this branch, in full."""
    if not recent:
        return {"handovers": [handover_json(call.checkout, one) for one in handover_table.offered(call.space)]}
    # Each is labelled against the checkout that it was left in.
    latest = handover_table.latest(call.space.db, recent)
    places = [checkout_at(one.worktree) if one.worktree else None for one in latest]
    return {
        "handovers": [handover_json(place or call.checkout, one) for place, one in zip(places, latest, strict=True)]
    }


@capability("state", TOOL)
def decision(call: Call, what: str, why: str) -> json_types.Decision:
    """Record a choice that later sessions should keep to."""
    return decision_json(decision_table.decide(call.space, call.author(), what, why, call.uid))


@capability("read", TOOL)
def decisions(call: Call, limit: int = 20) -> json_types.Decisions:
    """Recorded decisions, the latest first."""
    return {"decisions": [decision_json(one) for one in decision_table.latest(call.space.db, limit)]}


@capability("state", TOOL)
def question(call: Call, question: str) -> json_types.Question:
    """Ask what only a person can settle. Until it is answered, your task cannot be completed."""
    author = call.author()
    return question_json(question_table.ask(call.space, author, _task_id(call, author), question, call.uid))


@capability("state", TOOL)
def answer(call: Call, id: int, answer: str) -> json_types.Question:
    """Record the answer to an open question."""
    author = call.author()
    with call.space.db as db:
        answered = question_table.answer(db, author, id, answer)
        asker, subject = sessions.by_id(db, answered.session_id), f"answer {id}"
        is_waiting = asker and not asker.ended_at and not (author and author.id == asker.id)
        if asker and is_waiting and not notices.was_given(db, asker.id, subject):
            notices.give(db, Notice(asker.id, subject, answer_news(answered)))
    return question_json(answered)


@capability("read", TOOL)
def questions(call: Call, answered: Annotated[int, "How many answered ones to add"] = 10) -> json_types.Questions:
    """Open questions, then the last answered."""
    db = call.space.db
    return {
        "questions": [*map(question_json, question_table.unanswered(db) + question_table.last_answered(db, answered))]
    }


def _task_id(call: Call, session: Session | None) -> int | None:
    task = own_task(call.space.db, session)
    return task.id if task else None
