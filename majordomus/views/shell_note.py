"""What an agent is told of files that its command has already changed."""

from majordomus.overlap.edit_guard import Verdict
from majordomus.views.edit_note import edit_note
from majordomus.workspace import Workspace

_LEAD = "majordomus: These files changed while a command of yours ran.\n"
_ADVICE = "\nThey may hold someone else's work too: do not revert them, and tell the user if you overwrote any."


def shell_note(space: Workspace, verdict: Verdict) -> str:
    """It is too late to hold anything back, so each concern is a note."""
    notes = [concern._replace(weight="note") for concern in verdict.concerns]
    text = edit_note(space, verdict._replace(concerns=notes)).removeprefix("majordomus: ")
    return _LEAD + text + _ADVICE if text else ""
