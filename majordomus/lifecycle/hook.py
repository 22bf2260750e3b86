"""One call of a hook, and what every kind of event does with its session."""

from typing import NamedTuple

from majordomus.messages import inbox, notices
from majordomus.providers import Agent
from majordomus.providers.events import Event, Origin, Reply
from majordomus.sessions import baselines, receipts, reported_status
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.workspace import Workspace

_HEADROOM = 300  # For what a provider wraps it in.


class Hook(NamedTuple):
    """Sent again with the same `call_id`, it counts once and gets the same reply."""

    space: Workspace
    agent: Agent
    event: Event
    origin: Origin
    call_id: str

    def known(self) -> Session | None:
        return sessions.find(self.space.db, self.agent.id, self.event.session)

    def attach(self) -> Session:
        process, is_own = self.agent.process(self.origin)
        identity = process.identity if process else None
        with self.space.db:
            session = sessions.attach(self.space, self.agent.id, self.event.session, identity, bool(process and is_own))
            return self._noted(session)

    def arrived(self) -> Session:
        """The session, with a baseline if it has moved here. That runs `git status`, so call it before a write lock."""
        session = self.known() or self.attach()
        if session.worktree != self.space.root and not self.event.subagent:
            baselines.take_first(self.space.db, session.id, self.space.checkout)
        return session

    def seen(self) -> Session:
        """Note that the session was heard from. A subagent in another checkout does not move its session there."""
        session = self.known()
        has_moved = session and session.worktree != self.space.root and not self.event.subagent
        if not session or has_moved or Roster(self.space).departure(session):
            return self.attach()
        return self._noted(sessions.touch(self.space.db, session))

    def told(self, session: Session, *lines: str | None) -> Reply:
        """`take_text` as the reply. With nothing to tell, a repeated call changes nothing, and needs no receipt."""
        text = self.take_text(session, *lines)
        return receipts.keep(self.space.db, self.call_id, Reply(text)) if text else Reply()

    def take_text(self, session: Session, *lines: str | None) -> str:
        """These lines, and whatever waits for the session. Call it in the transaction that stores what the call did."""
        told = [line for line in lines if line]
        told += notices.take_untold(self.space.db, session.id, self.event.subagent, self._room_after(told))
        if not self.event.subagent:  # A message given to a subagent would never reach its session.
            told += self._messages(session, self._room_after(told))
        return "\n".join(told)

    def _messages(self, session: Session, room: int) -> list[str]:
        if not (waiting := inbox.waiting_for(self.space.db, session)):
            return []
        from majordomus.lifecycle.delivery import deliver  # Most hooks have nothing to deliver.

        return deliver(self.space.db, session, waiting, room, self._room_after([]))

    def _room_after(self, lines: list[str]) -> int:
        return self.agent.manners.context_limit - _HEADROOM - sum(len(line) + 1 for line in lines)

    def _noted(self, session: Session) -> Session:
        if not self.event.subagent:
            transcript, address = self.event.transcript or session.transcript, self.agent.address(self.origin)
            session = sessions.change(self.space.db, session, session._replace(transcript=transcript, address=address))
        return reported_status.note(self.space.db, session, self.event)
