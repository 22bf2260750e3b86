"""What Copilot CLI shows of its status where no hook fires: after Esc, an approval or an error."""

from majordomus.providers.events import IDLE, WORKING, Status
from majordomus.providers.formats.claude_payloads import text_at
from majordomus.providers.formats.signs import Line, latest_lines
from majordomus.providers.outside import Seen, Sighting

_PERMISSION, _QUESTION = Status("waiting", "permission"), Status("waiting", "question")
_STEPS = (
    "user.message",
    "assistant.turn_start",
    "assistant.message",
    "tool.execution_start",
    "tool.execution_complete",
    "abort",
    "session.error",
)
_LIMITS = ("quota", "rate_limit")


def look(last: Sighting) -> Seen | None:
    if not (seen := _by_transcript(last.transcript)):
        return None
    status, written_at = seen
    if status == last.status:
        return (status, last.since) if last.pid else None
    # Nothing waits for the hook that reports a dialog, so it may be younger than the answer.
    is_answered = last.status == _PERMISSION or (last.status == _QUESTION and status != WORKING)
    return seen if written_at > last.since or is_answered or status.name == "waiting" else None


def _by_transcript(transcript: str) -> Seen | None:
    """An open dialog, whoever's it is, or else the session's own newest step."""
    newest, settled = None, set()
    for line, written_at in latest_lines(transcript):
        kind, details = line.get("type"), line.get("data")
        request, call = text_at(details, "requestId"), text_at(details, "toolCallId")
        if kind == "permission.completed":
            settled.add(request)
        elif kind == "tool.execution_complete":
            settled.add(call)
        elif kind == "permission.requested" and request not in settled:
            return _PERMISSION, written_at
        elif kind == "tool.execution_start" and text_at(details, "toolName") == "ask_user" and call not in settled:
            return _QUESTION, written_at
        if kind in ("session.resume", "session.shutdown"):
            break
        if kind in _STEPS and not line.get("agentId") and isinstance(details, dict):
            newest = newest or (_after(kind, details), written_at)
            if kind in ("assistant.turn_start", "abort", "session.error"):
                break
    return newest


def _after(kind: str, details: Line) -> Status:
    if kind == "session.error":
        is_limit = details.get("statusCode") in (402, 429) or details.get("errorType") in _LIMITS
        return Status("stalled", "usage limit" if is_limit else "API error")
    has_ended = kind == "abort" or (kind == "assistant.message" and not details.get("toolRequests"))
    return IDLE if has_ended else WORKING
