"""Records as scripts, tools and pages get them."""

from typing import TYPE_CHECKING

from majordomus.git.checkout import UNBORN
from majordomus.git.command import Git
from majordomus.git.label import is_rebased, label
from majordomus.messages import inbox
from majordomus.notes.decisions import Decision, is_discarded, replacement
from majordomus.notes.handovers import Handover
from majordomus.notes.questions import Question
from majordomus.owed.notes import outcome_of
from majordomus.sessions import first_briefing
from majordomus.sessions.records import Session
from majordomus.state.database import Database
from majordomus.workspace import Workspace, age

if TYPE_CHECKING:
    from majordomus.views import note_types


def note_json(note: Handover | Decision | Question) -> "note_types.Note":
    return {
        "id": note.id,
        "author": note.author,
        "branch": note.branch,
        "origin": note.origin or None,
        "seconds_ago": age(note.created_at),
    }


def decision_json(space: Workspace, decision: Decision) -> "note_types.Decision":
    later, state = replacement(space, decision), "standing"
    if decision.retracted_at or later:
        state = "retracted" if decision.retracted_at else "replaced"
    elif is_discarded(space, decision):
        state = "never landed"
    return {
        **note_json(decision),
        "what": decision.what,
        "why": decision.why,
        "pinned": decision.pinned,
        "state": state,
        "replaced_by": later.id if later else None,
    }


def question_json(db: Database, question: Question) -> "note_types.Question":
    sent = inbox.answering(db, question.id) if question.answer else None
    return {
        **note_json(question),
        "question": question.question,
        "answer": question.answer,
        "answered_by": question.answered_by,
        "relayed": question.relayed,
        "task": question.task_id,
        "delivery": sent.state if sent else None,
    }


def handover_json(space: Workspace, handover: Handover) -> "note_types.Handover":
    checkout, is_here = space.checkout, space.branches.is_here(handover.mark)
    name, commits = label(checkout, checkout.branch, handover.head) if is_here else ("different_context", None)
    may_be_unpushed = handover.pushed == 0 and handover.head != UNBORN and name not in ("exact", "advanced")
    return {
        **note_json(handover),
        "branch": space.branches.here.name if is_here else handover.branch,
        "label": name,
        "commits": commits,
        "head": handover.head,
        "derived": handover.derived,
        "rebased": name == "diverged" and is_rebased(checkout, handover.head),
        "task": handover.task_id,
        "settled": outcome_of(space.db, handover),
        "objective": handover.objective,
        "current_state": handover.current_state,
        "next_action": handover.next_action,
        "changed_files": handover.changed_files,
        # Git exits 1 for an object that it does not have, and 128 when it could not look.
        "unpushed": may_be_unpushed and Git(checkout.root, "cat-file", "-e", handover.head).wait().code == 1,
    }


def first_briefing_json(space: Workspace, session: Session | None) -> "note_types.FrozenBriefing":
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
