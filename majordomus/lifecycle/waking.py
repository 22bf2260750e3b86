"""Waking an idle agent for a person's message."""

from contextlib import suppress

from majordomus.messages import inbox
from majordomus.messages.inbox import Message
from majordomus.providers import AGENTS
from majordomus.sessions import status
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.views.message_text import WAKING_SENTENCE
from majordomus.workspace import Workspace


def wake_recipients(space: Workspace, messages: list[Message]) -> None:
    """Call it once they are committed. An agent in a turn gets them at its next step, or as that turn ends."""
    roster = Roster(space)
    recipients = {to.id: to for one in messages if one.wakes and (to := inbox.recipient(space.db, one))}
    for session in recipients.values():
        may_return = roster.departure(session) in (None, "timed out")
        if may_return and status.current(roster, session).status.name in ("idle", "unknown"):
            wake(space, roster, session)


def wake(space: Workspace, roster: Roster, session: Session) -> None:
    due = inbox.due_to_wake(space.db, session)
    agent, sighting = AGENTS.get(session.provider), status.sighting(roster, session)
    if due and agent and session.address and sighting.pid and (ring := agent.outside().wake):
        with suppress(OSError):  # The message waits, and its sender is shown that it does.
            if ring(sighting, session.address, WAKING_SENTENCE):
                inbox.note_woken(space.db, due)
