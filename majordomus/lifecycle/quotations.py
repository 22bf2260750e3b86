"""Where a record's words are repeated: in frozen briefings, waiting notices, messages and events."""

import glob
import re

from majordomus.continuity.tables import Row
from majordomus.files import read_bytes, write_atomically
from majordomus.messages import inbox, notices
from majordomus.notes.decisions import Decision
from majordomus.sessions import receipts
from majordomus.sessions import records as sessions
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.tasks import stints
from majordomus.tasks.records import Task
from majordomus.text import quoted

_GONE = "[forgotten]"
# The kinds of a record's events, and the key under which they give its id.
_EVENTS = {
    "task": ("claim.", "task"),
    "handover": ("handover.", "id"),
    "decision": ("decision.", "id"),
    "question": ("question.", "id"),
}


def erase_quotations(db: Database, kind: str, row: Row) -> None:
    """Call it in the transaction that deletes the record, and before that."""
    number, (prefix, key) = row.id, _EVENTS[kind]
    happened = events.take_out(db, prefix, key, number)
    if isinstance(row, Task):
        lines = _lines_about_a_task(db, row, {one.data["peer"] for one in happened if one.kind == "claim.announced"})
        _erase_from_notices(db, lines, number)
        events.take_out(db, "task.", key, number)
        inbox.forget_task(db, number)
    elif isinstance(row, Decision):
        words = f"{re.escape(quoted(row.what))} because {re.escape(quoted(row.why))}"
        lines = rf"(?m)^(?:Pinned decision|Decision)(?: \d+)? \(.*\): {words}$"
    elif kind == "handover":
        lines = rf"(?m)^(?:Derived handover|Handover) {number} \(.*(?:\n  .*)*"
    else:
        lines = rf"(?m)^(?:Open|Answered) question {number}\b.*"
        inbox.forget_answer(db, number)
    _erase_from_briefings(db.state_dir, lines)
    receipts.clear(db)
    events.emit(db, f"{prefix}forgotten", **{key: number})


def _lines_about_a_task(db: Database, task: Task, announcers: set[str]) -> str:
    """A task may have been reworded since, so these go by who attended it as well as by its words."""
    names = {f"task {task.id}", *announcers, *(session.name for session in stints.sessions_of(db, task))}
    attendants = "|".join(re.escape(name) for name in sorted(names))
    marks = rf"(?:{attendants})(?![\w-])|{re.escape(quoted(task.intent))}"
    return rf"(?m)^(?:(?:Owed: )?\w+ task {task.id}\b|(?=Peer |Claim of |(?:majordomus: )?Overlap).*?(?:{marks})).*"


def _erase_from_notices(db: Database, lines: str, task: int) -> None:
    attendants = {session.id for session in sessions.of_task(db, task)}
    for notice in notices.all_untold(db):
        untold = re.sub(lines, "", notice.untold or "")
        if notice.session_id in attendants:
            untold = re.sub(r"(?m)^.* is outside your scope \(.*", "", untold)
        notices.give(db, notice._replace(untold=untold.strip() or None))


def _erase_from_briefings(state_dir: str, lines: str) -> None:
    for path in glob.glob(f"{glob.escape(state_dir)}/briefings/*"):
        text, found = re.subn(lines, _GONE, (read_bytes(path) or b"").decode(errors="replace"))
        if found:
            write_atomically(path, text.encode())
