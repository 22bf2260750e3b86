"""A message as its sender sees it."""

from majordomus.messages import inbox
from majordomus.messages.inbox import Message
from majordomus.state.database import Database
from majordomus.views import json_types
from majordomus.workspace import age


def message_json(db: Database, message: Message) -> json_types.Message:
    recipient = None if message.delivered_at else inbox.recipient(db, message)
    return {
        "id": message.id,
        "author": message.author,
        "to": recipient.name if recipient else message.delivered_to or None,
        "task": message.task_id,
        "question": message.question_id,
        "text": message.text,
        "state": message.state,
        "seconds_ago": age(message.created_at),
    }
