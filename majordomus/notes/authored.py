"""Decisions and questions, and what every authored record has in common."""

from __future__ import annotations

import os

from majordomus.errors import Refusal
from majordomus.overlap.holders import own_task
from majordomus.sessions.records import name_of
from majordomus.text import one_line, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.state.database import Row
    from majordomus.views.json_types import Decision, Note, Question
    from majordomus.workspace import Workspace

MOST_CHARACTERS = 20_000


def required(text: str, name: str, limit: int = MOST_CHARACTERS) -> str:
    if not text.strip():
        raise Refusal(f"{name} is empty; say it in a sentence")
    if len(text) > limit:
        raise Refusal(f"{name} is longer than the limit of {limit:,} characters; shorten it")
    return text.strip()


def author(session: Row | None) -> str:
    return name_of(session) if session else "a person"


def add_record(space: Workspace, table: str, session: Row | None, uid: str | None, **columns: object) -> Row:
    """A call that is sent again with the same `uid`, after a lost reply, is stored once."""
    common = {"author": author(session), "branch": space.checkout.branch, "created_at": space.now}
    return space.db.put(table, "origin, uid", uid=uid or os.urandom(8).hex(), **(common | columns))


def note_of(space: Workspace, row: Row) -> Note:
    return {
        "id": row["id"],
        "author": row["author"],
        "branch": row["branch"],
        "origin": row["origin"] or None,
        "seconds_ago": space.age(row["created_at"]),
    }


def decide(space: Workspace, session: Row | None, what: str, why: str, uid: str | None = None) -> Decision:
    what, why = required(what, "the decision"), required(why, "the reason (--why)")
    with space.db as db:
        row = add_record(space, "decisions", session, uid, session_id=session and session["id"], what=what, why=why)
        db.emit("decision.added", id=row["id"], peer=row["author"])
    return decision_of(space, row)


def decision_of(space: Workspace, row: Row) -> Decision:
    return {**note_of(space, row), "what": row["what"], "why": row["why"]}


def recent_decisions(space: Workspace, limit: int) -> list[Decision]:
    rows = space.db.rows("SELECT * FROM decisions ORDER BY created_at DESC LIMIT ?", limit)
    return [decision_of(space, row) for row in rows]


def ask(space: Workspace, session: Row | None, question: str, uid: str | None = None) -> Question:
    question, task = required(question, "the question"), own_task(space, session)
    with space.db as db:
        links = {"session_id": session and session["id"], "task_id": task and task["id"]}
        row = add_record(space, "questions", session, uid, question=question, **links)
        db.emit("question.asked", id=row["id"], peer=row["author"])
    return question_of(space, row)


def answer(space: Workspace, session: Row | None, number: int, text: str) -> Question:
    text = required(text, "the answer")
    with space.db as db:
        if not (row := db.row("SELECT * FROM questions WHERE id = ?", number)):
            raise Refusal(f"there is no question {number}; `majordomus question list` shows them")
        if row["answer"] not in (None, text):
            raise Refusal(f"question {number} has an answer already, '{one_line(row['answer'], 60)}'; ask a new one")
        sql = "UPDATE questions SET answer = ?, answered_by = ?, answered_at = ? WHERE id = ? RETURNING *"
        row = db.rows(sql, text, author(session), space.now, number)[0]
        if not session or session["id"] != row["session_id"]:  # The asker hears of it at its next prompt.
            news = f"majordomus: {row['answered_by']} answered your question {number}: {quoted(text, 1000)}"
            sql = "INSERT OR IGNORE INTO notices SELECT id, ?, ? FROM sessions WHERE id = ? AND ended_at IS NULL"
            db.run(sql, f"answer {number}", news, row["session_id"])
        db.emit("question.answered", id=number, peer=row["answered_by"])
    return question_of(space, row)


def question_of(space: Workspace, row: Row) -> Question:
    return {
        **note_of(space, row),
        "question": row["question"],
        "answer": row["answer"],
        "answered_by": row["answered_by"],
    }


def questions(space: Workspace, branch: str | None = None, answered: int = 0) -> list[Question]:
    """The open ones, oldest first, and then as many of the last answered as `answered` says."""
    among, values = ("branch = ?", [branch]) if branch else ("1", [])
    sql = f"SELECT * FROM questions WHERE {among} AND answered_at"
    rows = space.db.rows(f"{sql} IS NULL ORDER BY id", *values)
    rows += space.db.rows(f"{sql} IS NOT NULL ORDER BY answered_at DESC LIMIT ?", *values, answered)
    return [question_of(space, row) for row in rows]
