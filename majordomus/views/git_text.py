"""How git has moved since a session's first briefing."""

from majordomus.git.label import label_text
from majordomus.text import path_text
from majordomus.views.note_types import FrozenBriefing


def first_briefing_line(briefing: FrozenBriefing) -> str:
    if not briefing["label"]:
        return "no session has been briefed in this checkout yet"
    is_whole = briefing["head"] and briefing["branch"]
    cause = {
        "different_context": f" (it was written on branch {path_text(briefing['branch'] or '')})",
        "diverged": " (its head is no longer part of this history)",
        "unknown": " (git does not answer)" if is_whole else f" ({briefing['path']} has no head or no branch)",
        "missing": f" ({briefing['path']} does not exist)",
    }.get(briefing["label"], "")
    return f"briefing of {briefing['session']}: {label_text(briefing['label'], briefing['commits'])}{cause}"
