"""Handing a session its messages."""

from majordomus.messages import inbox
from majordomus.messages.inbox import Message
from majordomus.sessions.records import Session
from majordomus.state.database import Database
from majordomus.views.message_text import message_part, size_of


def deliver(db: Database, session: Session, waiting: list[Message], room: int, most_room: int) -> list[str]:
    """The messages that fit, in order. One that would fit a later hook whole waits for it, and is not split."""
    lines = []
    for message in waiting:
        line, told = message_part(message, room)
        if not line or told < len(message.text) == message_part(message, most_room)[1]:
            break
        inbox.note_told(db, message, session, told)
        lines.append(line)
        room -= size_of(line) + 1
        if told < len(message.text):
            break
    return lines
