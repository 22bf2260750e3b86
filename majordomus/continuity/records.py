"""The published format: `records.jsonl`, a header line and then one record a line."""

import re
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.json import Decoder

from majordomus.files import MEGABYTE
from majordomus.notes.authored import MOST_CHARACTERS
from majordomus.notes.handovers import MOST_FILES
from majordomus.tasks.scope import MOST_LENGTH, MOST_PATTERNS

FORMAT = 2
FILE_NAME = "records.jsonl"
REFS = "refs/majordomus"
MOST_BYTES = 16 * MEGABYTE
MOST_RECORDS = 10_000
CLONES_AT_A_TIME = 200
CLONE_NAME = re.compile(r"[A-Za-z0-9_-]{1,40}")
LONGEST_PATH = 4096
MOST_LINKS = 1000
MOST_WORK = 10_000  # Paths, or digests of one sort.

_END = r"$(?!\n)"
Text = Annotated[str, Meta(min_length=1, max_length=2 * MOST_CHARACTERS)]
Author = Annotated[str, Meta(pattern=rf"^(a person|[a-z-]{{1,20}}:[A-Za-z0-9_-]{{0,20}}){_END}")]
Path = Annotated[str, Meta(min_length=1, max_length=LONGEST_PATH)]
Pattern = Annotated[str, Meta(pattern=rf"^[^\x00-\x1f/][^\x00-\x1f]*{_END}", max_length=LONGEST_PATH + MOST_LENGTH)]
# A branch is a path too, and each of its bytes that is not UTF-8 takes four characters.
Branch = Annotated[str, Meta(pattern=rf"^[^\x00-\x20]++{_END}", max_length=4 * LONGEST_PATH)]
Head = Annotated[str, Meta(pattern=rf"^([0-9a-f]{{40}}|[0-9a-f]{{64}}){_END}")]
Time = Annotated[float, Meta(ge=0, le=1e11)]
Uid = Annotated[str, Meta(pattern=rf"^[\w-]{{1,64}}{_END}")]
Uids = Annotated[list[Uid], Meta(max_length=MOST_LINKS)]
Clone = Annotated[str, Meta(pattern=rf"^{CLONE_NAME.pattern}{_END}")]
Takings = Annotated[dict[Clone, Time], Meta(max_length=MOST_LINKS)]
Outcome = Literal["completed", "partial", "blocked", "abandoned"]
# These are given to git, which fails on a path outside the repository.
_InnerPath = Annotated[str, Meta(pattern=rf"^(?!/|([^/]*+/)*\.\.(/|{_END}))[^\x00]++{_END}", max_length=LONGEST_PATH)]
_InnerPaths = Annotated[list[_InnerPath], Meta(max_length=MOST_WORK)]
_Digests = Annotated[list[Annotated[int, Meta(ge=0, le=2**53)]], Meta(max_length=MOST_WORK)]


class Version(NamedTuple):
    """Versions compare as tuples, and the greatest wins. `turn` is odd while a task is closed or a value is set."""

    turn: Annotated[int, Meta(ge=0, le=2**53)]
    at: Time
    clone: Clone


class Header(Struct):
    format: int


class Work(Struct):
    tip: Head
    base: Head
    paths: _InnerPaths
    lines: _Digests
    uncommitted: _InnerPaths
    withdrawn: _Digests = []
    texts: _Digests = []


class Line(Struct, tag_field="kind", kw_only=True):
    """Here and below, a field with a default is one that format 1 lacks."""

    uid: Uid
    versions: Annotated[dict[str, Version], Meta(max_length=20)] = {}


class Common(Line, kw_only=True):
    author: Author
    branch: Branch
    created_at: Time


class Task(Common, tag="task"):
    head: Head
    intent: Text
    attended_at: Time
    scope: Annotated[list[Pattern], Meta(max_length=MOST_PATTERNS)]
    planned: bool = False
    details: Annotated[str, Meta(max_length=2 * MOST_CHARACTERS)] = ""
    after: Uids = []
    parent: Uid | None = None
    proves: Annotated[list[Path], Meta(max_length=MOST_LINKS)] = []
    begun_at: Time | None = None
    finished_at: Time | None = None
    outcome: Outcome | Literal["released"] | None = None
    awaited: Uids = []
    verified: bool = False
    work: Work | None = None
    landed_at: Time | None = None
    machine: Clone | None = None
    held_by: Author | None = None
    taken: Takings = {}
    relieved: Takings = {}


class Handover(Common, tag="handover"):
    head: Head
    derived: bool
    pushed: bool
    settled: Outcome | Literal["superseded"] | None
    objective: Text
    current_state: Text
    next_action: Text
    changed_files: Annotated[list[Path], Meta(max_length=MOST_FILES)]
    task: Uid | None = None


class Decision(Common, tag="decision"):
    what: Text
    why: Text
    head: Head | None = None
    pinned: bool = False
    replaces: Uid | None = None
    retracted_at: Time | None = None


class Question(Common, tag="question"):
    question: Text
    answer: Text | None
    answered_by: Author | None
    answered_at: Time | None
    relayed: bool = False
    head: Head | None = None
    task: Uid | None = None


class Amendment(Line, tag="amendment"):
    """Only what a clone changed in another's record, so that the author can still withdraw the rest."""

    of: Literal["task", "handover", "decision", "question"]
    fields: dict[str, Any]


Record = Task | Handover | Decision | Question
SHAPES: dict[str, type[Record]] = {"task": Task, "handover": Handover, "decision": Decision, "question": Question}
DECODER: Decoder[Record | Amendment] = Decoder(Record | Amendment)
Published = dict[str, Any]  # One line, as plain data.


def kind_of(record: Published) -> str:
    """The record's kind or, for an amendment, the kind of the record that it amends."""
    return str(record.get("of", record["kind"]))
