"""Addressing messages and answers."""

from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.messages import inbox
from majordomus.messages.inbox import Message
from majordomus.notes.authored import A_PERSON, required
from majordomus.notes.questions import Question
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.workspace import Workspace


class Address(NamedTuple):
    """Exactly one of these is given."""

    peer: str = ""
    task: int = 0
    everyone: bool = False


class Sender(NamedTuple):
    session: Session | None
    is_person: bool

    @property
    def name(self) -> str:
        return A_PERSON if self.is_person else self.session.name if self.session else "an agent"


def send_text(space: Workspace, sender: Sender, address: Address, text: str, uid: str | None) -> list[Message]:
    if len([part for part in address if part]) != 1:
        raise Refusal("say who it is for: one peer, a task, or all")
    message = Message("told", sender.name, required(text, "the message"), wakes=sender.is_person, uid=uid or "")
    with space.db as db:
        if uid and (earlier := inbox.sent_by_call(db, uid)):
            return earlier
        if address.task:
            return [inbox.send(db, message._replace(task_id=tasks.unclosed_by_id(db, address.task).id))]
        peers = [_reachable(space, address.peer)] if address.peer else _other_agents(space, sender.session)
        return [inbox.send(db, message._replace(session_id=peer.id)) for peer in peers]


def send_answers(db: Database, answered: list[Question]) -> list[Message]:
    """Send each answer to its asker, or to whoever has the asker's task by then."""
    sent = []
    for question in answered:
        asker = sessions.by_id(db, question.session_id)
        session_id = asker.id if asker and not asker.is_person else None
        if (session_id or question.task_id) and not inbox.answering(db, question.id):
            by = question.answered_by if question.relayed else A_PERSON
            message = Message("answer", by or "", question.answer or "", session_id, question.task_id, question.id)
            sent.append(inbox.send(db, message._replace(wakes=not question.relayed)))
    return sent


def _reachable(space: Workspace, name: str) -> Session:
    peer = sessions.named(space.db, name)
    if peer.is_person:
        raise Refusal(f"{peer.name} is a person's shell; ask them with `majordomus question add`")
    if Roster(space).departure(peer) in ("ended", "died"):
        remedy = (
            f"`--task {peer.task_id}` reaches whoever takes its task" if peer.task_id else "`peers` shows who is here"
        )
        raise Refusal(f"{peer.name} has gone; {remedy}")
    return peer


def _other_agents(space: Workspace, sender: Session | None) -> list[Session]:
    others = [one for one in Roster(space).attached if not one.is_person and not (sender and one.id == sender.id)]
    if not others:
        raise Refusal("no other agent is attached; `--task ID` leaves a message for whoever takes that task")
    return others
