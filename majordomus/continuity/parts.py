"""The parts of a record that any clone may change. Each is merged whole, and apart from the others."""

from collections.abc import Callable
from typing import Any, NamedTuple

from majordomus.tasks.records import TAKEN

PROGRESS = "progress"
TAKINGS = ("taken", "relieved")  # Fields of a task that only grow, and so need no version.


class Part(NamedTuple):
    """`fields` are the published ones. A new stamp on any of `stamps` means that the part was changed here."""

    fields: tuple[str, ...]
    stamps: tuple[str, ...]
    is_final: Callable[[Any], bool] = lambda row: False  # A final row wins over changes made without knowing of it.


def _field(name: str) -> Part:
    return Part((name,), (name,))


# Attendance is left out of the stamps: a session that merely runs must not undo a finish elsewhere.
_STEPS = ("begun_at", "finished_at", "outcome", "awaited", "verified", "work", "machine")
_ANSWER = ("answer", "answered_by", "answered_at", "relayed")
PARTS: dict[str, dict[str, Part]] = {
    "task": {
        **{name: _field(name) for name in ("intent", "details", "scope", "after", "parent", "proves", "planned")},
        PROGRESS: Part(
            (*_STEPS, "branch", "head", "held_by", "attended_at"), (*_STEPS, TAKEN), lambda row: row.is_closed
        ),
        "landing": Part(("landed_at",), ("landed_at",), lambda row: row.landed_at is not None),
    },
    "handover": {"fate": Part(("task", "settled"), ("task_id", "settled"))},
    "decision": {
        "pinned": _field("pinned"),
        "retraction": Part(("retracted_at",), ("retracted_at",), lambda row: row.retracted_at is not None),
    },
    "question": {
        "answer": Part(_ANSWER, _ANSWER, lambda row: row.answer is not None),
        "task": Part(("task",), ("task_id",)),
    },
}
