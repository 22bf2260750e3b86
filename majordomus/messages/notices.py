"""The `notices` table. Each subject is told to a session once; `untold` waits for an event that can carry it."""

from typing import NamedTuple

from majordomus.state.database import Database
from majordomus.state.table import Table


class Notice(NamedTuple):
    session_id: int
    subject: str
    untold: str | None = None


_SUBAGENT = "subagent "
_NOTICES = Table("notices", Notice, ("session_id", "subject"))


def was_given(db: Database, session_id: int, subject: str) -> bool:
    return bool(_NOTICES.count(db, "session_id = ? AND subject = ?", session_id, subject))


def give(db: Database, notice: Notice) -> None:
    _NOTICES.write(db, notice)


def subject_for(subagent: str, about: str) -> str:
    """A subject for this subagent alone, since its session and other subagents do not hear what it is told."""
    return f"{_SUBAGENT}{subagent}: {about}" if subagent else about


def take_untold(db: Database, session_id: int, subagent: str, room: int) -> list[str]:
    """As many as fit in `room` characters."""
    waiting = _NOTICES.where(db, "session_id = ? AND untold IS NOT NULL ORDER BY subject", session_id)
    if subagent:
        waiting = [one for one in waiting if one.subject.startswith(subject_for(subagent, ""))]
    else:
        waiting = [one for one in waiting if not one.subject.startswith(_SUBAGENT)]
    taken: list[str] = []
    for notice in waiting:
        if notice.untold and notice.untold not in taken:  # One note may stand under several subjects.
            if len(notice.untold) >= room:
                continue
            taken.append(notice.untold)
            room -= len(notice.untold) + 1
        give(db, notice._replace(untold=None))
    return taken


def all_untold(db: Database) -> list[Notice]:
    return _NOTICES.where(db, "untold != ''")
