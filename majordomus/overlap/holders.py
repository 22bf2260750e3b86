"""Who holds which paths: by a task's claim, or by having edited them."""

import functools
import time
from typing import Literal, NamedTuple

from majordomus.git.checkout import checkout_at
from majordomus.sessions import edits
from majordomus.sessions.records import Session
from majordomus.tasks import records as tasks
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.records import TASKS, Task
from majordomus.text import path_text
from majordomus.workspace import Workspace


class Holder:
    """An attached session, an open task, or a session with its task. With neither, a person who asks."""

    def __init__(
        self, session: Session | None, task: Task | None, worktree: str, branch: str, subagent: str = ""
    ) -> None:
        self.subagent = subagent  # It has its session's key, since what it holds is its session's.
        self.session, self.task, self.worktree, self._recorded_branch = session, task, worktree, branch
        self.key = f"task {task.id}" if task else f"session {session.id if session else 0}"

    @property
    def name(self) -> str:
        # Codex's ids begin with the time, so their ends tell them apart.
        return f"subagent {path_text(self.subagent[-6:])} of {self.owner}" if self.subagent else self.owner

    @property
    def owner(self) -> str:
        return self.session.name if self.session else self.key if self.task else "you"

    @property
    def machine(self) -> str:
        """The other clone where it works, or ''."""
        return self.task.machine if self.task else ""

    @functools.cached_property
    def branch(self) -> str:
        checkout = checkout_at(self.worktree) if self.session else None
        return checkout.branch if checkout else self._recorded_branch


class Hold(NamedTuple):
    holder: Holder
    path: str
    by: Literal["scope", "edit"]
    since: float
    worktree: str
    signature_before: str = ""  # Of an edit's file, just before it.
    head: str = ""  # Of an edit's checkout.


def holder_of(space: Workspace, session: Session | None, task: Task | None) -> Holder:
    if place := session or task:
        return Holder(session, task, place.worktree, place.branch)
    return Holder(None, None, space.root, space.checkout.branch)


def is_apart(hold: Hold, subagent: str, worktree: str) -> bool:
    """Whether a session's edit came from a different subagent (or the session itself) in a different checkout."""
    return hold.by == "edit" and hold.holder.subagent != subagent and hold.worktree != worktree


def _editor(holder: Holder, edit: edits.EditedFile) -> Holder:
    return Holder(holder.session, holder.task, edit.worktree, "", edit.subagent) if edit.subagent else holder


class Holders:
    """Looks each one up once, and only when a path of theirs matters."""

    def __init__(self, space: Workspace) -> None:
        self._space, self.attendances = space, Attendances(space)
        self.roster = self.attendances.roster
        self._tasks: dict[int, Task] = {}
        self.of_session = functools.cache(self._of_session)
        self._of_task = functools.cache(self._look_up_task)

    def task(self, number: int) -> Task | None:
        if number not in self._tasks:
            self._read_tasks({number})
        return self._tasks.get(number)

    def everything(self) -> list[Hold]:
        return [*self.claims(), *self.edits()]

    def claims(self, path: str | None = None) -> list[Hold]:
        """Every live claim or, with `path`, those that could cover it."""
        settings = self._space.settings
        oldest = time.time() - max(settings.claim_seconds, settings.fetched_claim_seconds)
        claims = tasks.open_claims(self._space.db, path, oldest, self.attendances.sessions_by_task)
        self._read_tasks({claim.task_id for claim in claims})
        return [
            Hold(holder, claim.pattern, "scope", claim.claimed_at, holder.worktree)
            for claim in claims
            if (holder := self._of_task(claim.task_id))
        ]

    def edits(self, path: str | None = None) -> list[Hold]:
        """What attached sessions have edited, whether or not it still counts."""
        edited = edits.of_sessions(self._space.db, self.roster.task_ids, path)
        editors = {one.id: self.of_session(one) for one in self.roster.among({edit.session_id for edit in edited})}
        return [
            Hold(
                _editor(holder, edit),
                edit.path,
                "edit",
                edit.edited_at,
                edit.worktree,
                edit.signature_before,
                edit.head,
            )
            for edit in edited
            if (holder := editors.get(edit.session_id))
        ]

    def _read_tasks(self, numbers: set[int]) -> None:
        if unread := [number for number in numbers if number not in self._tasks]:
            self._tasks.update((task.id, task) for task in TASKS.by_ids(self._space.db, unread))

    def _of_session(self, session: Session) -> Holder | None:
        if self.roster.departure(session):
            return None
        return holder_of(self._space, session, self.task(session.task_id) if session.task_id else None)

    def _look_up_task(self, number: int) -> Holder | None:
        if not (task := self.task(number)):
            return None
        attendance = self.attendances.of(task)
        if not attendance.holds_claims:
            return None
        if attendance.session or task.machine:
            return holder_of(self._space, attendance.session, task)
        branch = self._space.branches.name_now(task.mark)  # A deleted branch's task claims nothing.
        return Holder(None, task, task.worktree, branch) if branch else None
