"""Reading OpenCode's own database. A session's transcript is named `PATH#SESSION`."""

import os
import sqlite3
from contextlib import closing
from typing import Any
from urllib.parse import quote

from majordomus.errors import Refusal
from majordomus.providers.formats.transcripts import Findings
from majordomus.providers.opencode.agent import REMINDER_START
from majordomus.providers.outside import Recollection, Seen, Sighting

_SECONDS = 1
_TEXTS_1 = """
    SELECT json_extract(part.data, '$.text') FROM message JOIN part ON part.message_id = message.id
    WHERE message.session_id = :session AND json_extract(message.data, '$.role') = :role
        AND json_extract(message.data, '$.summary') IS NOT 1 AND json_extract(part.data, '$.type') = 'text'
        AND json_extract(part.data, '$.synthetic') IS NOT 1 AND trim(json_extract(part.data, '$.text')) != ''
"""
_TEXTS_2 = "FROM session_message AS message{} WHERE session_id = :session AND message.type = :role"
# Each question, as version 1 and as version 2 answer it.
_REQUESTS = (
    f"{_TEXTS_1} ORDER BY message.time_created, part.id",
    f"SELECT json_extract(data, '$.text') {_TEXTS_2.format('')} ORDER BY seq",
)
_LAST_WORDS = (
    f"{_TEXTS_1} ORDER BY message.time_created DESC, part.id DESC LIMIT 1",
    f"""SELECT json_extract(value, '$.text') {_TEXTS_2.format(", json_each(data, '$.content')")}
    AND json_extract(value, '$.type') = 'text' ORDER BY seq DESC, key DESC LIMIT 1""",
)
_TODOS = ("SELECT status, content FROM todo WHERE session_id = :session ORDER BY position", "")
_IS_IN_A_TURN = (
    """SELECT json_extract(data, '$.time.completed') IS NULL FROM message WHERE session_id = :session
    ORDER BY time_created DESC LIMIT 1""",
    "SELECT type != 'idle' FROM session_message WHERE session_id = :session ORDER BY seq DESC LIMIT 1",
)


def look(last: Sighting) -> Seen | None:
    """The plugin reports every change, so this only confirms a long turn or a long wait."""
    is_busy = last.pid and last.status.name in ("working", "waiting")
    return (last.status, last.since) if is_busy and _rows(last.transcript, _IS_IN_A_TURN) == [(1,)] else None


def last_words(transcript: str) -> str:
    return "".join(str(text) for (text,) in _rows(transcript, _LAST_WORDS, "assistant")).strip()


def recall(transcript: str) -> Recollection:
    found = Findings(())
    for (text,) in _rows(transcript, _REQUESTS, "user"):
        found.add_request(str(text or "").partition(f"\n\n{REMINDER_START}")[0])  # In version 2, ours follows it.
    return Recollection(found.requests, _rows(transcript, _TODOS), last_words(transcript))


def _rows(transcript: str, queries: tuple[str, str], role: str = "") -> list[Any]:
    path, _, session = transcript.rpartition("#")
    if not os.path.isfile(path):
        raise Refusal(f"{path}: no such file")
    values = {"session": session, "role": role}
    try:
        with closing(sqlite3.connect(f"file:{quote(os.fsencode(path))}?mode=ro", _SECONDS, uri=True)) as db:
            query = queries[1] if _is_of_version_2(db, session) else queries[0]
            return db.execute(query, values).fetchall() if query else []
    except sqlite3.Error as error:
        raise Refusal(f"{path}: {error}") from None


def _is_of_version_2(db: sqlite3.Connection, session: str) -> bool:
    """One database may hold sessions of both."""
    has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'session_v2'").fetchone()
    return bool(has_table and db.execute("SELECT 1 FROM session_v2 WHERE id = ?", (session,)).fetchone())
