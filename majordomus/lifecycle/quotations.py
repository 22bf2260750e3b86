"""Where a record's words are repeated: in frozen briefings, waiting notices and events."""

import glob
import re

from majordomus.files import read_bytes, write_atomically
from majordomus.sessions.records import name_of
from majordomus.state.database import Database, Row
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
    number = row["id"]
    if kind == "task":
        lines = _lines_about_a_task(db, row)
        _erase_from_notices(db, lines, number)
    elif kind == "handover":
        lines = rf"(?m)^(?:Derived handover|Handover) {number} \(.*(?:\n  .*)*"
    elif kind == "question":
        lines = rf"(?m)^(?:Open|Answered) question {number}\b.*"
        db.run("DELETE FROM notices WHERE subject = ?", f"answer {number}")
    else:
        lines = rf"(?m)^Decision \(.*\): {re.escape(quoted(row['what']))} because {re.escape(quoted(row['why']))}$"
    _erase_from_briefings(db.state_dir, lines)
    prefix, key = _EVENTS[kind]
    db.run(f"DELETE FROM events WHERE instr(kind, ?) = 1 AND json_extract(data, '$.{key}') = ?", prefix, number)
    db.emit(f"{prefix}forgotten", **{key: number})


def _lines_about_a_task(db: Database, task: Row) -> str:
    """A task may have been reworded since, so these go by who attended it as well as by its words."""
    sql = "SELECT json_extract(data, '$.peer') FROM events WHERE kind = ? AND json_extract(data, '$.task') = ?"
    names = {f"task {task['id']}", *(peer for (peer,) in db.rows(sql, "claim.announced", task["id"]))}
    names |= {name_of(session) for session in db.rows("SELECT * FROM sessions WHERE task_id = ?", task["id"])}
    attendants = "|".join(re.escape(name) for name in sorted(names))
    marks = rf"(?:{attendants})(?![\w-])|{re.escape(quoted(task['intent']))}"
    return rf"(?m)^(?:(?:Your|Open) task {task['id']}\b|(?=Peer |Claim of |Overlap).*?(?:{marks})).*"


def _erase_from_notices(db: Database, lines: str, task: int) -> None:
    for notice in db.rows("SELECT notices.*, task_id FROM notices JOIN sessions ON id = session_id WHERE untold != ''"):
        untold = re.sub(lines, "", notice["untold"])
        if notice["task_id"] == task:
            untold = re.sub(r"(?m)^.* is outside your scope \(.*", "", untold)
        sql = "UPDATE notices SET untold = ? WHERE session_id = ? AND subject = ?"
        db.run(sql, untold.strip() or None, notice["session_id"], notice["subject"])


def _erase_from_briefings(state_dir: str, lines: str) -> None:
    for path in glob.glob(f"{glob.escape(state_dir)}/briefings/*"):
        text, found = re.subn(lines, _GONE, (read_bytes(path) or b"").decode(errors="replace"))
        if found:
            write_atomically(path, text.encode())
