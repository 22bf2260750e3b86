"""What Claude Code shows of its status where no hook fires: after Esc, and after an approval."""

from pathlib import Path

from majordomus.providers.events import IDLE, UNKNOWN, WORKING, Status
from majordomus.providers.formats.claude_payloads import text_at
from majordomus.providers.formats.json_lines import newest_first
from majordomus.providers.formats.signs import Line, latest_lines, objects_at
from majordomus.providers.outside import Seen, Sighting

_INTERRUPTED = "[Request interrupted by user"


def look(last: Sighting) -> Seen | None:
    return _by_own_record(last) or _by_transcript(last)


def _by_own_record(last: Sighting) -> Seen | None:
    record = _own_record(last)
    state, changed_ms = record.get("status"), record.get("statusUpdatedAt")
    if state not in ("busy", "idle", "shell", "waiting") or not isinstance(changed_ms, int):
        return None
    changed_at, cause = changed_ms / 1000, record.get("waitingFor")
    has_ended = last.status.name in ("idle", "stalled")
    if state == "busy":
        status = last.status if last.status.name == "stalled" and changed_at < last.since else WORKING
    elif state != "waiting":  # `shell` is idle, with a command left running.
        status = last.status if has_ended else IDLE
    elif cause == "dialog open":  # A menu: one that the person opened, or the one that follows a usage limit.
        status = last.status if has_ended else Status("waiting", "question")
    else:
        status = Status("waiting", "question" if cause == "input needed" else "permission")
    return status, max(last.since, changed_at) if status == last.status else changed_at


def _own_record(last: Sighting) -> Line:
    """What `claude agents` lists: CONFIG/sessions/PID.json, where a transcript is CONFIG/projects/NAME/ID.jsonl."""
    folder = Path(last.transcript).parent.parent.parent / "sessions"
    paths = [folder / f"{last.pid}.json"] if last.pid else folder.glob("*.json")
    records = [record for path in paths if path.is_file() for record in newest_first(str(path))]
    own = [record for record in records if record.get("sessionId") == last.session]
    return own[0] if len(own) == 1 else {}


def _by_transcript(last: Sighting) -> Seen | None:
    if last.status.name not in ("working", "waiting") or last.is_subagents_dialog:
        return None
    for line, written_at in latest_lines(last.transcript):
        kind = line.get("type")
        if kind not in ("user", "assistant", "call-started") or line.get("isSidechain"):
            continue
        if written_at < last.since:
            break
        blocks = objects_at(line.get("message"), "content")
        if kind == "user" and any(text_at(block, "text").startswith(_INTERRUPTED) for block in blocks):
            return IDLE, written_at
        if last.status.name == "waiting":  # A result may be that of a parallel tool, or of a refusal.
            return UNKNOWN if kind == "user" else WORKING, written_at
        break
    return None
