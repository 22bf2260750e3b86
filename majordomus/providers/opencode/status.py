"""A session's status, from the plugin's report of its state, its last error and its open dialogs."""

import re
import time

from majordomus.providers.agent import Payload
from majordomus.providers.events import IDLE, WORKING, Event, Status, ToolCall
from majordomus.providers.formats.claude_payloads import text_at

_LONGEST_RETRY_SECONDS = 60  # It waits as long as a provider asks, which at a usage limit is hours.
_LIMIT = r"(?i)\b429\b|limit|quota|credit|too many requests"
_NO_CALL = ToolCall("", "other", "dialog")  # Only the dialog's own reply ends the wait, and no tool beside it.


def with_status(event: Event, report: Payload) -> Event:
    """A change within a turn counts as a dialog, which sets the status and tells the model nothing."""
    state = report.get("status")
    if text_at(state, "type") == "idle":
        if event.subagent:
            return event._replace(kind="subagent_done")
        error = report.get("error")
        has_failed = error and text_at(error, "name") != "MessageAbortedError"
        return event._replace(kind="turn_end", status=_stalled(error) if has_failed else IDLE, may_go_on=not error)
    if dialogs := report.get("dialogs"):
        status = Status("waiting", "question" if dialogs[0] == "question.asked" else "permission")
    elif isinstance(state, dict) and state.get("next", 0) / 1000 > time.time() + _LONGEST_RETRY_SECONDS:
        status = _stalled(state)
    else:
        status = WORKING
    return event._replace(kind="dialog", subagent="", status=status, tool=_NO_CALL)


def _stalled(cause: object) -> Status:
    details = cause.get("data", cause) if isinstance(cause, dict) else {}
    said = " ".join(str(details.get(key, "")) for key in ("statusCode", "type", "message"))
    return Status("stalled", "usage limit" if re.search(_LIMIT, said) else "API error")
