"""Choosing the agent for a `takeover` that names none."""

import time

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.notes import handovers
from majordomus.owed.notes import has_loose_ends
from majordomus.owed.proposal import OLD_SECONDS
from majordomus.sessions import records as sessions
from majordomus.sessions import status
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.tasks.records import own_task
from majordomus.text import listing
from majordomus.workspace import Workspace

_MOST_GONE = 200


def agent_to_take_over(space: Workspace) -> Session:
    """Prefers this checkout's agents, and then a stalled one to one that has gone. Refuses if that leaves several."""
    roster, dirty = Roster(space), Status(space.root).paths()
    stalled = [one for one in roster.attached if _is_stalled(space, roster, one)]
    closed = sessions.closed_since(space.db, time.time() - OLD_SECONDS, _MOST_GONE)
    found = [*stalled, *(one for one in closed if not one.is_person and _has_left_work(space, one, dirty))]
    nearest = [one for one in found if one.worktree == space.root] or found
    likeliest = [one for one in nearest if one in stalled] or nearest
    if len(likeliest) == 1:
        return likeliest[0]
    if found:
        names = listing([one.name for one in found], 10)
        raise Refusal(
            f"several agents have stopped: {names}; name one, as in `majordomus takeover {likeliest[0].name}`"
        )
    attached = listing([one.name for one in roster.attached if not one.is_person], 10)
    remedy = f"to take another over, give its name: {attached}" if attached else "`majordomus session list` shows all"
    raise Refusal(f"no agent is stalled, or has gone with work left; {remedy}")


def _is_stalled(space: Workspace, roster: Roster, session: Session) -> bool:
    """Whether it is stalled, and has not been taken over since."""
    if status.current(roster, session).status.name != "stalled":
        return False
    return bool(session.task_id) or not handovers.has_derived_since(space.db, session.id, session.status_at)


def _has_left_work(space: Workspace, session: Session, dirty: list[str]) -> bool:
    if own_task(space.db, session):
        return True
    left = handovers.of_session(space.db, session.id)
    if any(one.private or one.task_id or one.settled for one in left):
        return False
    return session.status == "stalled" or any(one.derived and has_loose_ends(space, one, dirty) for one in left)
