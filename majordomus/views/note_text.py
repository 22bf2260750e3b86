"""Handovers, decisions and questions in a sentence."""

from typing import TYPE_CHECKING

from majordomus.git.label import label_text
from majordomus.notes.questions import Question
from majordomus.text import ago

if TYPE_CHECKING:
    from majordomus.views.note_types import Handover, Note


def byline(note: "Note") -> str:
    origin = f", fetched from machine {note['origin']}" if note["origin"] else ""
    return f"{note['author']}{origin}, {ago(note['seconds_ago'])}"


def drift_text(handover: "Handover") -> str:
    rebased = ": rebased, and the same changes are here" if handover["rebased"] else ""
    return label_text(handover["label"] or "", handover["commits"]) + rebased


def answerer(question: Question) -> str:
    return f"relayed by {question.answered_by}" if question.relayed else question.answered_by or ""


def handover_title(handover: "Handover") -> str:
    marks = [byline(handover), drift_text(handover)]
    if handover["unpushed"]:
        marks.append("its commit was never pushed")
    if handover["task"]:
        marks.append(f"task {handover['task']}")
    if handover["settled"] == "superseded":
        marks.append("a later one has replaced it")
    elif handover["settled"] not in (None, "released"):
        marks.append(f"its task ended {handover['settled']}")
    return f"{'Derived handover' if handover['derived'] else 'Handover'} {handover['id']} ({'; '.join(marks)})"
