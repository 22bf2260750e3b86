"""Who holds which paths: by a task's claim, or by having edited them."""

from __future__ import annotations

import functools

from majordomus.git.checkout import checkout_at
from majordomus.sessions.records import departure, name_of
from majordomus.text import ago, path_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from majordomus.state.database import Row
    from majordomus.views.json_types import Side
    from majordomus.workspace import Workspace


class Party:
    """An attached session, an open task, or a session with its task. With neither, a person who asks."""

    def __init__(self, space: Workspace, session: Row | None, task: Row | None) -> None:
        record: Any = session or task or {"id": 0, "worktree": space.root, "branch": space.checkout.branch}
        self._space, self.session, self.task = space, session, task
        self.key = f"task {task['id']}" if task else f"session {record['id']}"
        self.name = name_of(session) if session else self.key if task else "you"
        self.intent: str | None = task["intent"] if task else None
        self.origin: str = task["origin"] if task else ""
        self.worktree: str = record["worktree"]
        self.seen_at: float = session["seen_at"] if session else task["attended_at"] if task else space.now
        self._recorded_branch: str = record["branch"]

    @functools.cached_property
    def branch(self) -> str:
        checkout = checkout_at(self.worktree) if self.session else None
        return checkout.branch if checkout else self._recorded_branch

    @property
    def where(self) -> str:
        if self.origin:
            place = f"machine {self.origin}, {ago(self._space.age(self.seen_at))}"
        else:
            place = "this checkout" if self.worktree == self._space.root else path_text(self.worktree)
        return f"{path_text(self.branch)}, {place}" + (
            ", unattended" if self.task and not (self.session or self.origin) else ""
        )


class Holding:
    """`detail` is an edit's file signature from just before it."""

    def __init__(self, party: Party, path: str, by: Literal["scope", "edit"], since: float, detail: str = "") -> None:
        self.party, self.path, self.by, self.since, self.detail = party, path, by, since, detail
        self.worktree = party.worktree

    def side(self) -> Side:
        party = self.party
        return {
            "peer": party.name,
            "path": self.path,
            "by": self.by,
            "intent": party.intent,
            "where": party.where,
        }


class Parties:
    """Looks each party up once, and only when a path of theirs matters."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._by_task: dict[int, Party | None] = {}
        self._by_session: dict[int, Party | None] = {}

    def of_task(self, number: int) -> Party | None:
        """None once its claims have lapsed."""
        if number not in self._by_task:
            space = self._space
            task = space.db.rows("SELECT * FROM tasks WHERE id = ?", number)[0]
            sql = "SELECT * FROM sessions WHERE task_id = ? AND +ended_at IS NULL ORDER BY seen_at DESC"
            sessions = space.db.rows(sql, number)
            attendant = next((session for session in sessions if not departure(space, session)), None)
            seen_at = max([task["attended_at"], *(session["seen_at"] for session in sessions)])
            lasts = space.settings.fetched_claim_seconds if task["origin"] else space.settings.claim_seconds
            live = not task["outcome"] and (attendant or space.now - seen_at < lasts)
            self._by_task[number] = Party(space, attendant, task) if live else None
        return self._by_task[number]

    def of_session(self, number: int) -> Party | None:
        if number not in self._by_session:
            space = self._space
            session = space.db.rows("SELECT * FROM sessions WHERE id = ?", number)[0]
            live = not departure(space, session)
            self._by_session[number] = Party(space, session, own_task(space, session)) if live else None
        return self._by_session[number]

    def claims(self, path: str | None = None) -> list[Holding]:
        """Every live claim or, with `path`, those that could cover it."""
        space = self._space
        oldest = space.now - max(space.settings.claim_seconds, space.settings.fetched_claim_seconds)
        rows = space.db.rows(
            "SELECT task_id, pattern, claimed_at FROM tasks CROSS JOIN claims ON task_id = id"
            " WHERE outcome IS NULL AND (?1 IS NULL OR instr(?1, needle))"
            " AND (attended_at > ?2 OR id IN (SELECT task_id FROM sessions WHERE ended_at IS NULL))",
            path,
            oldest,
        )
        return [
            Holding(party, pattern, "scope", since) for task, pattern, since in rows if (party := self.of_task(task))
        ]

    def edits(self, path: str | None = None) -> list[Holding]:
        """What attached sessions have edited, whether or not it still counts."""
        rows = self._space.db.rows(
            "SELECT id, path, edited_at, signature_before, edits.worktree"
            " FROM sessions CROSS JOIN edits ON session_id = id WHERE ended_at IS NULL"
            + (" AND path = ?" if path else ""),
            *([path] if path else []),
        )
        holdings = []
        for session, edited, since, before, worktree in rows:
            if party := self.of_session(session):
                holdings.append(Holding(party, edited, "edit", since, before))
                holdings[-1].worktree = worktree
        return holdings


def own_task(space: Workspace, session: Row | None) -> Row | None:
    return space.db.row("SELECT * FROM tasks WHERE id = ? AND outcome IS NULL", session and session["task_id"])


def scope_of(space: Workspace, task: Row | None) -> list[str]:
    rows = space.db.rows("SELECT pattern FROM claims WHERE task_id = ?", task["id"]) if task else []
    return [row["pattern"] for row in rows]
