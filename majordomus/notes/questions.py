"""The `questions` table: what only a person can settle, and the answers."""

import time
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.git.branches import Mark
from majordomus.notes.authored import author, required, signature
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.shared_table import SharedTable
from majordomus.text import one_line
from majordomus.workspace import Workspace


class Question(NamedTuple):
    uid: str
    author: str
    branch: str
    created_at: float
    question: str
    session_id: int | None = None
    task_id: int | None = None
    answer: str | None = None
    answered_by: str | None = None
    answered_at: float | None = None
    relayed: bool = False  # The asker recorded what it was told.
    birth: str = ""
    head: str = ""
    worktree: str = ""
    origin: str = ""
    stamps: dict[str, float] = {}
    id: int = 0

    @property
    def mark(self) -> Mark:
        return Mark(self.branch, self.birth, self.head, self.created_at, self.worktree)


QUESTIONS = SharedTable("questions", Question)
# For browsing: the condition of each state, and the order.
STATES = {"open": "answered_at IS NULL", "answered": "answered_at IS NOT NULL"}
OPEN_FIRST = "answered_at IS NULL DESC, id DESC"


def ask(space: Workspace, session: Session | None, task_id: int | None, text: str, uid: str | None = None) -> Question:
    question = Question(
        **signature(space, session, uid),
        question=required(text, "the question"),
        session_id=session.id if session else None,
        task_id=task_id,
    )
    with space.db as db:
        question = QUESTIONS.store(db, question)
        events.emit(db, "question.asked", id=question.id, peer=question.author)
    return question


def answer(db: Database, session: Session | None, number: int, text: str) -> Question:
    """Store a person's answer. An agent may only relay its person's answer to its own question."""
    text = required(text, "the answer")
    with db:
        if not (question := QUESTIONS.by_id(db, number)):
            raise Refusal(f"there is no question {number}; `majordomus question list` shows them")
        relayed = session is not None and not session.is_person
        if session and relayed and session.id != question.session_id:
            raise Refusal(f"question {number} is for a person, and {question.author} asked it; tell your user of it")
        if question.answer and question.answer != text:
            raise Refusal(f"question {number} has an answer already, '{one_line(question.answer, 60)}'; ask a new one")
        answered = question._replace(answer=text, answered_by=author(session), answered_at=time.time(), relayed=relayed)
        events.emit(db, "question.answered", id=number, peer=answered.answered_by)
        return QUESTIONS.change(db, question, answered)


def unanswered(db: Database) -> list[Question]:
    return QUESTIONS.where(db, "answered_at IS NULL ORDER BY id")


def last_answered(db: Database, limit: int) -> list[Question]:
    return QUESTIONS.where(db, "answered_at IS NOT NULL ORDER BY answered_at DESC LIMIT ?", limit)


def stands_before(space: Workspace, question: Question, task_id: int) -> bool:
    """Whether it blocks the task: it is the task's own, or it has no task and was asked here on this branch."""
    if question.task_id:
        return question.task_id == task_id
    return not question.origin and space.branches.is_here(question.mark)


def of_task(db: Database, task_id: int) -> list[Question]:
    return QUESTIONS.where(db, "task_id = ? ORDER BY id", task_id)


def of_session(db: Database, session_id: int) -> list[Question]:
    return QUESTIONS.where(db, "session_id = ?", session_id)
