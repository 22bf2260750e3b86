"""The JSON that the command line, MCP and HTTP all return."""

from typing import Literal, TypedDict

from majordomus.views.note_types import Decision, FrozenBriefing, Handover, Question
from majordomus.views.overlap_types import Overlap


class Context(TypedDict):
    text: str
    briefing: FrozenBriefing
    server: str
    warnings: list[str]


class Task(TypedDict):
    """`branch` is null until it is begun. `machine` is the other clone that took it last."""

    id: int
    intent: str
    state: Literal["active", "blocked", "paused", "ready", "waiting", "done", "landed", "dropped"]
    scope: list[str]
    details: str
    after: list[int]
    parent: int | None
    proves: list[str]
    waits_for: list[int]
    holder: str | None
    author: str
    branch: str | None
    worktree: str | None
    reserved_for: str | None
    origin: str | None
    machine: str | None
    also_taken_on: list[str]
    claims_live: bool
    outcome: str | None
    verified: bool
    last_seen_seconds_ago: int
    remarks: list[str]


class Tasks(TypedDict):
    tasks: list[Task]
    warnings: list[str]


class OneTask(TypedDict):
    task: Task
    warnings: list[str]


class Message(TypedDict):
    """`to` is null while nobody has its task."""

    id: int
    author: str
    to: str | None
    task: int | None
    question: int | None
    text: str
    state: Literal["waiting", "waking", "delivered"]
    seconds_ago: int


class Messages(TypedDict):
    messages: list[Message]


class Stint(TypedDict):
    """A task in the words in which a session had it. `outcome` is null until that ends."""

    id: int
    intent: str
    outcome: str | None


class Peer(TypedDict):
    """`finished` is its last task, if it has none now. `last_words` are given only to a person who types `peers`."""

    id: int
    name: str
    provider: str
    session: str
    worktree: str
    branch: str
    attached: bool
    left: str | None
    status: Literal["working", "waiting", "idle", "stalled", "unknown"] | None  # None once it has left.
    status_since: float | None
    status_seconds: int | None
    waiting_for: str | None
    stalled_by: str | None
    needs_you: bool
    questions: list[Question]
    last_words: str | None
    finished: Stint | None
    you: bool
    last_seen_seconds_ago: int
    task: int | None
    intent: str | None
    scope: list[str]
    edited: list[str]


class Board(TypedDict):
    """`tasks` are the open ones that no peer attends, other machines' among them.

    `other_questions` are open, and their askers have gone. `messages` are the reader's own.
    """

    peers: list[Peer]
    other_questions: list[Question]
    messages: list[Message]
    tasks: list[Task]
    overlaps: list[Overlap]
    overlaps_are: Literal["whole", "cut", "not checked"]


class Overlaps(TypedDict):
    overlaps: list[Overlap]


class Handovers(TypedDict):
    handovers: list[Handover]


class Decisions(TypedDict):
    decisions: list[Decision]


class Questions(TypedDict):
    questions: list[Question]


class ScopedRule(TypedDict):
    id: str
    file: str
    summary: str


class TaskContext(Handovers, Questions):
    rules: list[ScopedRule]
    warnings: list[str]


class TaskBrief(TaskContext):
    task: Task


class NextTask(TaskContext):
    """With no task, `reason` says why."""

    task: Task | None
    reason: str | None


class Announcement(TaskContext, Overlaps):
    """`task` is null for a subagent whose parent has none."""

    task: Task | None


class Sessions(TypedDict):
    sessions: list[Peer]


class Told(TypedDict):
    briefing: FrozenBriefing
    told: str | None


class SessionStory(Told, Handovers, Decisions, Questions):
    session: Peer
    tasks: list[Stint]


class Finding(TypedDict):
    check: str
    status: Literal["passed", "warning", "failed"]
    message: str


class Findings(TypedDict):
    passed: bool
    findings: list[Finding]


class Finished(Findings):
    task: Task


class Worktree(TypedDict):
    """`tasks` are the unfinished ones that were begun there, or are reserved for it. `why_not` explains `removable`."""

    path: str
    branch: str
    index: int | None
    exists: bool
    ahead: int | None
    behind: int | None
    changed: int | None
    peers: list[str]
    tasks: list[int]
    progress: Literal["trunk", "new", "unlanded", "landed", "unknown"]
    removable: bool
    why_not: list[str]


class Worktrees(TypedDict):
    trunk: str
    worktrees: list[Worktree]


class Proof(TypedDict):
    id: str
    statement: str
    verdict: Literal["proven", "stale", "failing", "not_run", "dangling"]
    files: list[str]
    missing: list[str]
    test: str
    ran_seconds_ago: int | None
    run: int | None
    failure: str | None


class Evidence(TypedDict):
    guarantees: list[Proof]


class Run(TypedDict):
    id: int
    name: str
    command: str
    purpose: Literal["check", "finish", "land", "evidence", "setup", "run"]
    state: Literal["running", "passed", "failed", "cancelled", "lost"]
    exit_code: int | None
    timed_out: bool
    author: str
    worktree: str
    tree: str
    started_seconds_ago: int
    seconds: float | None


class Runs(TypedDict):
    runs: list[Run]


class RunOutput(Run):
    output: str
    skipped_bytes: int
    next_offset: int


class Rule(TypedDict):
    id: str
    version: str
    file: str
    summary: str
    status: str
    blocking: bool
    applies: Literal["always", "by path", "on request", "manual"]
    paths: list[str]
    providers: list[str]
    depends_on: list[str]
    tags: list[str]
    check: str | None
    tests: list[str]


class Rules(TypedDict):
    rules: list[Rule]
    warnings: list[str]


class RuleText(Rule):
    text: str


class Prompt(TypedDict):
    name: str
    file: str
    description: str


class Prompts(TypedDict):
    prompts: list[Prompt]


class Server(TypedDict):
    state: Literal["absent", "starting", "ready", "outdated", "stale"]
    url: str | None
    pid: int | None
    version: str | None


class Environment(TypedDict):
    root: str
    project: str
    branch: str
    loaded: bool
    server: Server
    path: list[str]
    variables: dict[str, str]
