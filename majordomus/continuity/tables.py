"""The kinds of record that travel, each with its table."""

from typing import Any

from majordomus.notes.decisions import DECISIONS, Decision
from majordomus.notes.handovers import HANDOVERS, Handover
from majordomus.notes.questions import QUESTIONS, Question
from majordomus.state.shared_table import SharedTable
from majordomus.tasks.records import TASKS, Task

Row = Task | Handover | Decision | Question
TABLES: dict[str, SharedTable[Any]] = {
    "task": TASKS,
    "handover": HANDOVERS,
    "decision": DECISIONS,
    "question": QUESTIONS,
}
KINDS = {table.record: kind for kind, table in TABLES.items()}
