"""Reading Copilot CLI's transcript, and the list of to-dos that it keeps in a database beside it."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from majordomus.providers.formats.transcripts import Findings, Line, last_said, recollect
from majordomus.providers.outside import Recollection

_NEEDLES = (b'{"type":"user.message"', b'{"type":"human_response.recorded"')
_NOT_TYPED = ("<system_notification>", "<system_reminder>", "<skill-context")
_MOST_TODOS = 200


def last_words(path: str) -> str:
    return last_said(path, b'{"type":"assistant.message"', _words_in)


def recall(path: str) -> Recollection:
    found = Findings(_NOT_TYPED)
    found.set_todos(_todos(Path(path).absolute().with_name("session.db")))
    return recollect(path, _NEEDLES, _read, found, last_words(path))


def _words_in(line: Line) -> str:
    return line["data"]["content"] if line["type"] == "assistant.message" and not line.get("agentId") else ""


def _read(line: Line, found: Findings) -> None:
    details = line["data"]
    if line["type"] == "user.message":
        if not line.get("agentId") and details.get("source", "user") == "user":
            found.add_request(details["content"])
    elif (response := details["response"])["responseKind"] == "ask_user":
        found.add_answer(response["message"], ", ".join(map(str, response["content"].values())))


def _todos(database: Path) -> list[tuple[str, str]]:
    if os.path.isfile(database):
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
            rows = db.execute("SELECT status, title FROM todos ORDER BY rowid LIMIT ?", (_MOST_TODOS,))
            return [(str(state), str(title)) for state, title in rows]
    return []
