"""What Codex shows of its status where no hook fires: after an error, and after an approval."""

from majordomus.processes import children, has_variable
from majordomus.providers.events import IDLE, UNKNOWN, WORKING, Status
from majordomus.providers.formats.claude_payloads import text_at
from majordomus.providers.formats.signs import Line, approval, latest_lines
from majordomus.providers.outside import Seen, Sighting

_ENDS = ("task_complete", "turn_aborted")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_STEPS = ("task_started", "reasoning", "function_call", "custom_tool_call", *_RESULTS)


def look(last: Sighting) -> Seen | None:
    if not (newest := _newest_step(last.transcript)):
        return None
    step, written_at = newest
    is_news = written_at > last.since
    if last.is_subagents_dialog:  # Its parent's transcript says nothing of it.
        return _approval(last)
    if step["type"] in _ENDS and (is_news or last.status.name != "waiting"):
        # An older end than the hooks' `idle` is from before the session was resumed.
        return (_ending(last, step), written_at) if is_news or last.status != IDLE else None
    if last.status.name == "waiting":
        return _result_since_dialog(last) or _approval(last) or ((last.status, last.since) if last.pid else None)
    if last.status == WORKING:
        return (WORKING, last.since) if last.pid else None
    return (WORKING, written_at) if is_news else None


def _newest_step(transcript: str) -> tuple[Line, float] | None:
    for line, written_at in latest_lines(transcript):
        if text_at(line.get("payload"), "type") in (*_ENDS, *_STEPS):
            return line["payload"], written_at
    return None


def _ending(last: Sighting, end: Line) -> Status:
    if end["type"] == "turn_aborted":
        return IDLE
    if error := end.get("error"):
        is_limit = text_at(error, "codex_error_info") in ("usage_limit_exceeded", "rate_limit_exceeded")
        return Status("stalled", "usage limit" if is_limit else "API error")
    return Status("waiting", "question") if _has_open_question(last.transcript) else IDLE


def _has_open_question(transcript: str) -> bool:
    """An asynchronous question does not stop the turn. Its answer is a message of the user's."""
    for line, _ in latest_lines(transcript, b'Message"'):
        item = line["payload"].get("item") if isinstance(line.get("payload"), dict) else None
        if text_at(item, "type") == "UserMessage":
            break
        if isinstance(item, dict) and item.get("delivery") == "async" and item.get("questions"):
            return True
    return False


def _result_since_dialog(last: Sighting) -> Seen | None:
    """Working, if a tool's result follows the dialog. No hook fires for a refused call or a command left running."""
    seen = None
    for line, written_at in latest_lines(last.transcript):
        if written_at <= last.since:
            break
        if text_at(line.get("payload"), "type") in _RESULTS:
            seen = WORKING, written_at
    return seen


def _approval(last: Sighting) -> Seen | None:
    if not last.pid or last.status.reason != "permission":
        return None
    commands = [child for child in children(last.pid) if child.started_at > last.since]
    # The daemon runs every session's commands.
    is_own = {command: has_variable(command.pid, "CODEX_SESSION_ID", last.session) for command in commands}
    if seen := approval(last, filter(is_own.get, commands)):
        return seen
    if seen := approval(last, (command for command in commands if is_own[command] is None)):
        return seen if last.owns_process else (UNKNOWN, seen[1])
    return None
