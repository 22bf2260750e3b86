"""Records as scripts, tools and pages get them."""

from majordomus.git.checkout import UNBORN, Checkout
from majordomus.git.command import Git
from majordomus.git.label import label
from majordomus.notes.decisions import Decision
from majordomus.notes.handovers import Handover
from majordomus.notes.questions import Question
from majordomus.sessions import first_briefing
from majordomus.sessions.records import Session
from majordomus.views import json_types
from majordomus.workspace import Workspace, age


def note_json(note: Handover | Decision | Question) -> json_types.Note:
    return {
        "id": note.id,
        "author": note.author,
        "branch": note.branch,
        "origin": note.origin or None,
        "seconds_ago": age(note.created_at),
    }


def decision_json(decision: Decision) -> json_types.Decision:
    return {**note_json(decision), "what": decision.what, "why": decision.why}


def question_json(question: Question) -> json_types.Question:
    return {
        **note_json(question),
        "question": question.question,
        "answer": question.answer,
        "answered_by": question.answered_by,
    }


def handover_json(checkout: Checkout, handover: Handover) -> json_types.Handover:
    name, commits = label(checkout, handover.branch, handover.head)
    may_be_unpushed = handover.pushed == 0 and handover.head != UNBORN and name not in ("exact", "advanced")
    return {
        **note_json(handover),
        "label": name,
        "commits": commits,
        "head": handover.head,
        "derived": handover.derived,
        "settled": handover.settled,
        "objective": handover.objective,
        "current_state": handover.current_state,
        "next_action": handover.next_action,
        "changed_files": handover.changed_files,
        # Git exits 1 for an object that it does not have, and 128 when it could not look.
        "unpushed": may_be_unpushed and Git(checkout.root, "cat-file", "-e", handover.head).wait().code == 1,
    }


def first_briefing_json(space: Workspace, session: Session | None) -> json_types.FrozenBriefing:
    if not (found := first_briefing.look_up(space, session)):
        return {"label": None, "commits": None, "session": None, "path": None, "branch": None, "head": None}
    return {
        "label": found.label,
        "commits": found.commits,
        "session": found.session,
        "path": found.path,
        "branch": found.branch,
        "head": found.head,
    }
