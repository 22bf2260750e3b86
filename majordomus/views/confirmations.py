"""What the Cockpit says after an action."""

from collections.abc import Callable
from typing import Any, TypedDict

from majordomus.messages import inbox
from majordomus.messages.inbox import US, Message
from majordomus.notes.authored import A_PERSON
from majordomus.state.database import Database


class Delivery(TypedDict):
    """A message that the action has sent. `now` is its state in words, and `then` is for when it has arrived."""

    id: int
    now: str
    then: str


class Confirmation(TypedDict):
    said: str
    deliveries: list[Delivery]


def _of_a_task(verb: str) -> Callable[[Any], str]:
    return lambda result: " ".join([f"Task {result['task']['id']} is {verb}.", *result["warnings"]])


_SENTENCES: dict[str, Callable[[Any], str]] = {
    "answer": lambda question: f"Question {question['id']} is answered.",
    "tell": lambda sent: "Your message is sent.",
    "task_add": _of_a_task("added"),
    "task_edit": _of_a_task("changed"),
    "task_release": _of_a_task("released"),
    "task_drop": _of_a_task("dropped"),
    "decision": lambda decision: f"Decision {decision['id']} is recorded.",
    "retract": lambda decision: f"Decision {decision['id']} is retracted.",
    "pin": lambda decision: f"Decision {decision['id']} is {'pinned' if decision['pinned'] else 'no longer pinned'}.",
    "run_cancel": lambda run: f"Run {run['id']} is {'being cancelled' if run['state'] == 'running' else run['state']}.",
}
_FOR_LATER_SESSIONS = ("decision", "retract", "pin")


def confirmation(db: Database, action: str, result: Any, sent: list[Message]) -> Confirmation:
    said = _SENTENCES[action](result) if action in _SENTENCES else "Done."
    if action in _FOR_LATER_SESSIONS:
        said += " Agents learn of that in their next briefing."
    own = [one for one in sent if one.author in (A_PERSON, US)]  # An agent may have sent one meanwhile.
    return {"said": said, "deliveries": [_delivery(db, one) for one in own]}


def _delivery(db: Database, message: Message) -> Delivery:
    recipient = inbox.recipient(db, message)
    if not recipient or recipient.ended_at:
        waits = f"whoever takes task {message.task_id}" if message.task_id else "its agent to come back"
        return {"id": message.id, "now": f"It waits for {waits}.", "then": "An agent has received it."}
    arrived = f"{recipient.name} has received it."
    states = {"waiting": f"{recipient.name} gets it at its next step.", "waking": f"{recipient.name} is being woken."}
    return {"id": message.id, "now": states.get(message.state, arrived), "then": arrived}
