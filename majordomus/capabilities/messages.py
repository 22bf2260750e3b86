"""Telling an agent something."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TOOL, capability
from majordomus.lifecycle.delivery import deliver
from majordomus.lifecycle.sending import Address, Sender, send_text
from majordomus.lifecycle.waking import wake_recipients
from majordomus.messages import inbox
from majordomus.views.json_types import Messages
from majordomus.views.message_json import message_json

_ROOM_IN_A_RESULT = 25_000


@capability("state", TOOL)
def tell(call: Call, text: str, peer: str = "", task: int = 0, all: bool = False) -> Messages:
    """Message a peer, a task or all."""
    # A model writes what comes through MCP, whichever client it is in.
    sender = Sender(call.author(), call.is_by_a_person and call.door != "mcp")
    sent = send_text(call.space, sender, Address(peer, task, all), text, call.uid)
    wake_recipients(call.space, sent)
    db = call.space.db
    return {"messages": [message_json(db, inbox.by_id(db, one.id) or one) for one in sent]}


def come_with_a_result(call: Call) -> bool:
    """Whether messages wait for a caller that has no hooks, and so must get them with a tool's result."""
    session = call.session_as_stored()
    return bool(session and not session.briefed and inbox.waiting_for(call.space.db, session))


@capability("state", ("server",))
def receive(call: Call) -> list[str]:
    """The messages of an agent that has no hooks, to go with a tool's result."""
    if not (session := call.session_as_stored()):
        return []
    with call.space.db as db:
        return deliver(db, session, inbox.waiting_for(db, session), _ROOM_IN_A_RESULT, _ROOM_IN_A_RESULT)
