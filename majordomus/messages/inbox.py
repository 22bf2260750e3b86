"""The `messages` table: the one inbox. A message is for a session, for whoever has a task, or for either."""

import time
from collections.abc import Iterable
from typing import Literal, NamedTuple

from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.table import IN_LIST, Table, as_list

US = "majordomus"  # The author of news, whose words are ours and need no quoting.


class Message(NamedTuple):
    kind: Literal["told", "answer", "news"]
    author: str
    text: str
    session_id: int | None = None
    task_id: int | None = None
    question_id: int | None = None
    wakes: bool = False  # Only a person's message wakes an agent, so agents cannot keep each other going.
    uid: str = ""  # Of the call that sent it.
    created_at: float = 0
    characters_told: int = 0  # A long one takes more than one hook.
    woke_at: float | None = None
    delivered_at: float | None = None
    delivered_to: str = ""
    id: int = 0

    @property
    def state(self) -> Literal["waiting", "waking", "delivered"]:
        return "delivered" if self.delivered_at else "waking" if self.woke_at else "waiting"

    @property
    def may_wake(self) -> bool:
        """It wakes an agent once for each part, so that a failing delivery cannot keep the agent going."""
        return self.wakes and not (self.woke_at or self.delivered_at)


_MESSAGES = Table("messages", Message)


def send(db: Database, message: Message) -> Message:
    sent = _MESSAGES.put(db, message._replace(created_at=time.time()))
    events.emit(db, "message.sent", id=sent.id, peer=sent.author)
    return sent


def send_news(db: Database, text: str, *, session_id: int | None = None, task_id: int | None = None) -> None:
    """The same news is not queued twice."""
    same = "delivered_at IS NULL AND text = ? AND session_id IS ? AND task_id IS ?"
    if not _MESSAGES.count(db, same, text, session_id, task_id):
        send(db, Message("news", US, text, session_id, task_id))


def waiting_for(db: Database, session: Session) -> list[Message]:
    """The session's undelivered messages. One that also names a task goes to whoever has that task now."""
    clause = "delivered_at IS NULL AND (session_id = ? OR task_id = ?) ORDER BY id"
    found = _MESSAGES.where(db, clause, session.id, session.task_id)
    return [one for one in found if (to := recipient(db, one)) and to.id == session.id]


def due_to_wake(db: Database, session: Session) -> list[Message]:
    """The waiting messages for which this session may still be woken."""
    return [one for one in waiting_for(db, session) if one.may_wake]


def recipient(db: Database, message: Message) -> Session | None:
    """The session that would get the message now. None for a task that nobody has."""
    holders = sessions.of_task(db, message.task_id) if message.task_id else []
    return holders[0] if holders else sessions.by_id(db, message.session_id)


def note_told(db: Database, message: Message, session: Session, characters: int) -> None:
    told = message._replace(characters_told=characters, delivered_to=session.name)
    if characters >= len(message.text):
        told = told._replace(delivered_at=time.time())
        events.emit(db, "message.delivered", id=message.id, peer=session.name)
    else:
        told = told._replace(woke_at=None)  # The rest may wake it again.
    _MESSAGES.change(db, message, told)


def note_woken(db: Database, messages: list[Message]) -> None:
    with db:
        for message in messages:
            _MESSAGES.change(db, message, message._replace(woke_at=time.time()))


def by_id(db: Database, number: int) -> Message | None:
    return _MESSAGES.first(db, "id = ?", number)


def newest_id(db: Database) -> int:
    newest = _MESSAGES.first(db, "1 ORDER BY id DESC")
    return newest.id if newest else 0


def after(db: Database, number: int) -> list[Message]:
    return _MESSAGES.where(db, "id > ? ORDER BY id", number)


def sent_by_call(db: Database, uid: str) -> list[Message]:
    """The messages that this call has stored already, if it is being repeated after a lost reply."""
    return _MESSAGES.where(db, "uid = ? ORDER BY id", uid)


def answering(db: Database, question_id: int) -> Message | None:
    return _MESSAGES.first(db, "question_id = ?", question_id)


def sent_by(db: Database, author: str, delivered_since: float, limit: int) -> list[Message]:
    """The latest of those that wait or have lately arrived, the oldest first."""
    clause = "(delivered_at IS NULL OR delivered_at > ?) AND author = ? ORDER BY id DESC LIMIT ?"
    return _MESSAGES.where(db, clause, delivered_since, author, limit)[::-1]


def for_task_or_sessions(db: Database, task_id: int, session_ids: Iterable[int]) -> list[Message]:
    """The latest first, without answers, which are their questions', and without those for another task."""
    clause = f"question_id IS NULL AND (task_id = ? OR (task_id IS NULL AND session_id {IN_LIST})) ORDER BY id DESC"
    return _MESSAGES.where(db, clause, task_id, as_list(session_ids))


def forget_answer(db: Database, question_id: int) -> None:
    _MESSAGES.delete(db, "question_id = ?", question_id)


def forget_task(db: Database, task_id: int) -> None:
    """Delete a task's messages, except answers, which belong to their questions."""
    _MESSAGES.delete(db, "task_id = ? AND question_id IS NULL", task_id)


def prune(db: Database, before: float) -> None:
    """Delete old messages, except those that still wait for someone to take their task."""
    _MESSAGES.delete(db, "created_at < ? AND (delivered_at IS NOT NULL OR task_id IS NULL)", before)
