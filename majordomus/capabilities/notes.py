"""What sessions leave behind."""

from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TOOL, capability
from majordomus.git.changes import Status
from majordomus.lifecycle.sending import send_answers
from majordomus.lifecycle.waking import wake_recipients
from majordomus.notes import decisions as decision_table
from majordomus.notes import handovers as handover_table
from majordomus.notes import questions as question_table
from majordomus.notes.decisions import Choice
from majordomus.owed.branch_places import Places
from majordomus.owed.next_task import Chooser
from majordomus.owed.notes import loose_handovers, offered
from majordomus.sessions.records import Session
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import own_task
from majordomus.tasks.taking import follow
from majordomus.views import json_types, note_types
from majordomus.views.as_json import decision_json, handover_json, question_json
from majordomus.views.placed_handovers import placed_json


@capability("state", TOOL)
def handover(call: Call, objective: str, current_state: str, next_action: str) -> note_types.Handover:
    """Brief the next session."""
    call.refuse_subagent("handover")
    sections = {"objective": objective, "current_state": current_state, "next_action": next_action}
    author = call.author()
    task = own_task(call.space.db, author)
    stored = handover_table.hand_over(call.space, author, task.id if task else None, sections, call.uid)
    follow(call.space, task)
    return handover_json(call.space, stored)


@capability("read", TOOL)
def handovers(call: Call, recent: Annotated[int, "This many of any branch instead"] = 0) -> json_types.Handovers:
    """Your task's handover, or else this branch's, in full."""
    space = call.space
    if not recent:
        status, begun = Status(space.root), Chooser(Plan(space), call.session).begun_here
        found = offered(space, own_task(space.db, call.session), begun, loose_handovers(space, status.within(10)))
        return {"handovers": [handover_json(space, one) for one in found]}
    places = Places(space)
    return {"handovers": [placed_json(space, places, one) for one in handover_table.latest(space.db, recent)]}


@capability("state", TOOL)
def decision(call: Call, what: str, why: str, replaces: int = 0, pin: bool = False) -> note_types.Decision:
    """Record a choice that should last."""
    choice = Choice(what, why, replaces, pin)
    return decision_json(call.space, decision_table.decide(call.space, call.author(), choice, call.uid))


@capability("state", TOOL)
def retract(call: Call, id: int) -> note_types.Decision:
    """Withdraw a decision."""
    return decision_json(call.space, decision_table.retract(call.space.db, call.author(), id))


@capability("state", ROUTE)
def pin(call: Call, id: int, pinned: bool = True) -> note_types.Decision:
    """Have briefings give a decision before the others, or no longer."""
    return decision_json(call.space, decision_table.set_pin(call.space, call.author(), id, pinned=pinned))


@capability("read", TOOL)
def decisions(call: Call, limit: int = 20) -> json_types.Decisions:
    """Decisions, the pinned first."""
    return {"decisions": [decision_json(call.space, one) for one in decision_table.latest(call.space.db, limit)]}


@capability("state", TOOL)
def question(call: Call, question: str) -> note_types.Question:
    """Ask what only a person can settle. Your task cannot complete without the answer."""
    author = call.author()
    asked = question_table.ask(call.space, author, _task_id(call, author), question, call.uid)
    return question_json(call.space.db, asked)


@capability("state", TOOL)
def answer(call: Call, id: int, answer: str) -> note_types.Question:
    """Record a person's answer to your question."""
    author = call.author()
    with call.space.db as db:
        answered = question_table.answer(db, author, id, answer)
        sent = send_answers(db, [] if answered.relayed else [answered])
    wake_recipients(call.space, sent)
    return question_json(db, answered)


@capability("read", TOOL)
def questions(call: Call, answered: int = 10) -> json_types.Questions:
    """Open questions, then the last answered."""
    db = call.space.db
    found = question_table.unanswered(db) + question_table.last_answered(db, answered)
    return {"questions": [question_json(db, one) for one in found]}


def _task_id(call: Call, session: Session | None) -> int | None:
    task = own_task(call.space.db, session)
    return task.id if task else None
