"""What Gemini CLI shows of its status where no hook fires: after Esc, an approval or an error."""

import time

from majordomus.processes import children, has_connection
from majordomus.providers.events import IDLE, UNKNOWN, WORKING, Status
from majordomus.providers.formats.claude_payloads import text_at
from majordomus.providers.formats.signs import Line, approval, latest_lines, objects_at
from majordomus.providers.outside import Seen, Sighting

_FINISHED = ("success", "error", "cancelled")
_SECONDS_TO_CONNECT = 2


def look(last: Sighting) -> Seen | None:
    if last.status == IDLE or not (newest := _newest_message(last.transcript)):
        return None
    message, written_at = newest
    if message["type"] == "error":
        is_limit = any(word in text_at(message, "content").lower() for word in ("quota", "resource_exhausted"))
        return Status("stalled", "usage limit" if is_limit else "API error"), written_at
    if message["type"] == "info":
        return IDLE, written_at
    if last.status == UNKNOWN:  # The turn ended with no words, and with no error either.
        return IDLE, last.since
    if not last.pid:
        return None
    if any(call.get("status") not in _FINISHED for call in objects_at(message, "toolCalls")):
        approved = approval(last, children(last.pid)) if last.status.reason == "permission" else None
        return approved or (last.status, last.since)
    if last.status.name == "waiting" and written_at < last.since:
        return None
    # It should be asking the model. The dialog about a used-up quota shows only in that it is not.
    due_at = max(written_at, last.seen_at) + _SECONDS_TO_CONNECT
    if due_at < time.time() and has_connection(last.pid) is False:
        return UNKNOWN, due_at
    return (WORKING, written_at) if last.status.name == "waiting" else None


def _newest_message(transcript: str) -> tuple[Line, float] | None:
    """The person's, the model's, an API error, or the `info` that the person cancelled the turn."""
    results = None
    for line, written_at in latest_lines(transcript):
        kind, text = line.get("type"), text_at(line, "content")
        if kind == "info" and text == "Request cancelled.":
            return line, written_at
        # A command that is cancelled while it runs is written down after that note.
        if kind == "user" and any("functionResponse" in part for part in objects_at(line, "content")):
            results = results or (line, written_at)
        elif any(call.get("status") == "cancelled" for call in objects_at(line, "toolCalls")):
            continue
        elif kind in ("user", "gemini") or (kind == "error" and text.startswith("[API Error")):
            return results or (line, written_at)
    return results
