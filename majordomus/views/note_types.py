"""The JSON of briefings, handovers, decisions and questions. Hooks load this, and not all of `json_types`."""

from typing import Literal, TypedDict


class Drift(TypedDict):
    """How a recorded head relates to the checkout. `commits` is a number for `advanced`."""

    label: Literal["exact", "advanced", "diverged", "different_context", "unknown", "missing"] | None
    commits: int | None


class FrozenBriefing(Drift):
    session: str | None
    path: str | None
    branch: str | None
    head: str | None


class Note(TypedDict):
    id: int
    author: str
    branch: str
    origin: str | None
    seconds_ago: int


class Handover(Note, Drift):
    """`settled` is the outcome of its task, once that is finished."""

    head: str
    derived: bool
    rebased: bool
    task: int | None
    settled: str | None
    objective: str
    current_state: str
    next_action: str
    changed_files: list[str]
    unpushed: bool


class Decision(Note):
    """`state` is standing, replaced, retracted or never landed."""

    what: str
    why: str
    pinned: bool
    state: str
    replaced_by: int | None


class Question(Note):
    """`delivery` is that of its answer, where one was sent to an agent."""

    question: str
    answer: str | None
    answered_by: str | None
    relayed: bool
    task: int | None
    delivery: Literal["waiting", "waking", "delivered"] | None
