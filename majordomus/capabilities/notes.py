"""What sessions leave behind."""

from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.git.changes import Status
from majordomus.git.checkout import checkout_at
from majordomus.messages import notices
from majordomus.messages.notices import Notice
from majordomus.notes import decisions as decision_table
from majordomus.notes import handovers as handover_table
from majordomus.notes import questions as question_table
from majordomus.notes.decisions import Choice
from majordomus.notes.handovers import Handover
from majordomus.owed.next_task import Chooser
from majordomus.owed.notes import offered
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state.database import Database
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import own_task
from majordomus.tasks.taking import follow
from majordomus.views import json_types, note_types
from majordomus.views.as_json import decision_json, handover_json, question_json
from majordomus.views.note_text import answer_news
from majordomus.workspace import Workspace


@capability("state", TOOL)
def handover(call: Call, objective: str, current_state: str, next_action: str) -> note_types.Handover:
    """Leave the next session what it needs."""
    call.refuse_subagent("handover")
    sections = {"objective": objective, "current_state": current_state, "next_action": next_action}
    author = call.author()
    task = own_task(call.space.db, author)
    stored = handover_table.hand_over(call.space, author, task.id if task else None, sections, call.uid)
    follow(call.space, task)
    return handover_json(call.space, stored)


@capability("read", TOOL)
def handovers(call: Call, recent: Annotated[int, "List this many of every branch instead"] = 0) -> json_types.Handovers:
    """Your task's handover, or else this branch's, in full."""
    space = call.space
    if not recent:
        status, begun = Status(space.root), Chooser(Plan(space), call.session).begun_here
        found = offered(space, own_task(space.db, call.session), begun, status.within(10))
        return {"handovers": [handover_json(space, one) for one in found]}
    return {"handovers": [handover_json(_left_in(space, one), one) for one in handover_table.latest(space.db, recent)]}


@capability("state", TOOL)
def decision(call: Call, what: str, why: str, replaces: int = 0, pin: bool = False) -> note_types.Decision:
    """Record a choice that later sessions should keep to."""
    choice = Choice(what, why, replaces, pin)
    return decision_json(call.space, decision_table.decide(call.space, call.author(), choice, call.uid))


@capability("state", TOOL)
def retract(call: Call, id: int) -> note_types.Decision:
    """Withdraw a decision."""
    return decision_json(call.space, decision_table.retract(call.space.db, call.author(), id))


@capability("read", TOOL)
def decisions(call: Call, limit: int = 20) -> json_types.Decisions:
    """Decisions, the pinned and the latest first."""
    return {"decisions": [decision_json(call.space, one) for one in decision_table.latest(call.space.db, limit)]}


@capability("state", TOOL)
def question(call: Call, question: str) -> note_types.Question:
    """Ask what only a person can settle. Until it is answered, your task cannot be completed."""
    author = call.author()
    return question_json(question_table.ask(call.space, author, _task_id(call, author), question, call.uid))


@capability("state", TOOL)
def answer(call: Call, id: int, answer: str) -> note_types.Question:
    """Record what a person answered to your question."""
    author = call.author()
    with call.space.db as db:
        answered = question_table.answer(db, author, id, answer)
        if not (author and author.id == answered.session_id):
            tell_the_asker(db, answered)
    return question_json(answered)


def tell_the_asker(db: Database, answered: question_table.Question) -> None:
    asker, subject = sessions.by_id(db, answered.session_id), f"answer {answered.id}"
    if asker and not asker.ended_at and not notices.was_given(db, asker.id, subject):
        notices.give(db, Notice(asker.id, subject, answer_news(answered)))


@capability("read", TOOL)
def questions(call: Call, answered: Annotated[int, "How many answered ones to add"] = 10) -> json_types.Questions:
    """Open questions, then the last answered."""
    db = call.space.db
    return {
        "questions": [*map(question_json, question_table.unanswered(db) + question_table.last_answered(db, answered))]
    }


def _left_in(space: Workspace, handover: Handover) -> Workspace:
    """Each is labelled against the checkout that it was left in."""
    checkout = checkout_at(handover.worktree) if handover.worktree else None
    return space.at(checkout) if checkout else space


def _task_id(call: Call, session: Session | None) -> int | None:
    task = own_task(call.space.db, session)
    return task.id if task else None
