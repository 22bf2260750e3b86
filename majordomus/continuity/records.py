"""The published format: `records.jsonl`, a header line and then one record a line."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.json import Decoder

from majordomus.files import MEGABYTE
from majordomus.notes.authored import MOST_CHARACTERS
from majordomus.notes.handovers import MOST_FILES
from majordomus.tasks.scope import MOST_LENGTH, MOST_PATTERNS

FORMAT = 1
FILE_NAME = "records.jsonl"
REFS = "refs/majordomus"
MOST_BYTES = 16 * MEGABYTE
MOST_RECORDS = 10_000
CLONES_AT_A_TIME = 200
CLONE_NAME = re.compile(r"[A-Za-z0-9_-]{1,40}")
LONGEST_PATH = 4096

_END = r"$(?!\n)"
Text = Annotated[str, Meta(min_length=1, max_length=2 * MOST_CHARACTERS)]
Author = Annotated[str, Meta(pattern=rf"^(a person|[a-z-]{{1,20}}:[A-Za-z0-9_-]{{0,20}}){_END}")]
Path = Annotated[str, Meta(min_length=1, max_length=LONGEST_PATH)]
Pattern = Annotated[str, Meta(pattern=rf"^[^\x00-\x1f/][^\x00-\x1f]*{_END}", max_length=LONGEST_PATH + MOST_LENGTH)]
# A branch is a path too, and each of its bytes that is not UTF-8 takes four characters.
Branch = Annotated[str, Meta(pattern=rf"^[^\x00-\x20]++{_END}", max_length=4 * LONGEST_PATH)]
Head = Annotated[str, Meta(pattern=rf"^([0-9a-f]{{40}}|[0-9a-f]{{64}}){_END}")]
Time = Annotated[float, Meta(ge=0, le=1e11)]


class Header(Struct):
    format: int


class Common(Struct, tag_field="kind"):
    uid: Annotated[str, Meta(pattern=rf"^[\w-]{{1,64}}{_END}")]
    author: Author
    branch: Branch
    created_at: Time


class Task(Common, tag="task"):
    head: Head
    intent: Text
    attended_at: Time
    scope: Annotated[list[Pattern], Meta(max_length=MOST_PATTERNS)]


class Handover(Common, tag="handover"):
    head: Head
    derived: bool
    pushed: bool
    settled: Literal["completed", "partial", "blocked", "abandoned"] | None
    objective: Text
    current_state: Text
    next_action: Text
    changed_files: Annotated[list[Path], Meta(max_length=MOST_FILES)]


class Decision(Common, tag="decision"):
    what: Text
    why: Text


class Question(Common, tag="question"):
    question: Text
    answer: Text | None
    answered_by: Author | None
    answered_at: Time | None


Record = Task | Handover | Decision | Question
DECODER: Decoder[Record] = Decoder(Record)
