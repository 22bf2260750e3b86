"""Closing the sessions that have gone, and the handover derived for one that left none."""

from __future__ import annotations

import json
import time

from majordomus.errors import Refusal
from majordomus.files import signature
from majordomus.git.authorship import own_commits
from majordomus.git.changes import Status
from majordomus.git.checkout import checkout_at
from majordomus.notes import handovers
from majordomus.overlap.holders import own_task
from majordomus.sessions import records as sessions
from majordomus.sessions.baselines import dirty_snapshot, set_baseline
from majordomus.text import count, legible, listing, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.state.database import Row
    from majordomus.workspace import Workspace

# Nobody saw when a killed agent died. A file changed this long after its last sign of life is not its work.
_LAST_TURN_SECONDS = 1800
_STATUS_SECONDS = 1.5


def reap(space: Workspace, seconds: float = 10) -> None:
    """Close the sessions that died or timed out, this branch's first, for as long as there is time."""
    gone = [(session, why) for session in sessions.unclosed(space) if (why := sessions.departure(space, session))]
    if not gone or not space.db.writable:
        return
    from majordomus.lifecycle.pruning import prune

    deadline = time.monotonic() + seconds
    statuses: dict[str, Status] = {}
    for session, why in sorted(gone, key=lambda pair: pair[0]["branch"] != space.checkout.branch):
        if time.monotonic() < deadline:
            leave(space, session, why, statuses)
    prune(space)


def leave(space: Workspace, session: Row, why: str, statuses: dict[str, Status] | None = None) -> None:
    """`why` is ended, died, timed out, or compacted, which alone leaves the session open."""
    work = _Work(space, session, why, {} if statuses is None else statuses)
    with space.db:
        # Gemini sends its end event three times at once: only the one that closes the session goes on.
        if why != "compacted" and not sessions.close(space, session, why):
            return
        if work.files or work.commits:
            handovers.store(space, session, work.root, work.branch, work.head, work.files, work.texts(), True)
        if why != "compacted":
            space.db.run("DELETE FROM baselines WHERE session_id = ?", session["id"])
        elif work.checkout:
            set_baseline(space, session, work.checkout, dirty_snapshot(work.root, work.dirty))


class _Work:
    """What one session changed since its baseline. Beside a peer, only what its own hooks saw is its own."""

    def __init__(self, space: Workspace, session: Row, why: str, statuses: dict[str, Status]) -> None:
        self._space, self._session, self._why = space, session, why
        self.root: str = session["worktree"]
        self.checkout = checkout_at(self.root)
        present = why in ("ended", "compacted")
        baseline = space.db.row("SELECT * FROM baselines WHERE session_id = ?", session["id"])
        since = baseline["taken_at"] if baseline else session["started_at"]
        sql = "SELECT * FROM edits WHERE session_id = ? AND worktree = ?"
        edits = space.db.rows(sql, session["id"], self.root)
        fresh = {edit["path"] for edit in edits if edit["edited_at"] >= since}
        self.branch, self.head = session["branch"], session["head"]
        self.dirty: list[str] | None = None
        self.files, self.commits = sorted(fresh), list[str]()
        if not self.checkout or not (present or self.checkout.branch == self.branch):
            return  # The checkout has gone, or has moved on without it.
        if session["provider"] == sessions.PERSON:
            return
        self.branch, self.head = self.checkout.position()
        if self.root not in statuses:
            statuses[self.root] = Status(self.root)
        try:
            made = own_commits(self.checkout, (baseline or session)["head"], since)
        except Refusal:
            return  # Git does not answer, so what the hooks saw is all that is known.
        commits = [(commit.title, [legible(path) for path in commit.paths]) for commit in made]
        self.dirty = statuses[self.root].within(_STATUS_SECONDS)
        before = json.loads(baseline["dirty"]) if baseline else None
        shared = _shared_its_checkout(space, session, since)
        if shared:
            own = {edit["path"] for edit in edits}
            commits = [(title, kept) for title, paths in commits if (kept := sorted(own.intersection(paths)))]
        changed = set(fresh if self.dirty is None else fresh.intersection(self.dirty))
        if before is not None:
            until = space.now + 60 if present else session["seen_at"] + _LAST_TURN_SECONDS
            moved = {path for path in self.dirty or () if _changed(f"{self.root}/{path}", before.get(path), until)}
            changed = changed & moved if shared and self.dirty else changed | moved
        self.commits = [one_line(title, 100) for title, _ in commits]
        self.files = sorted(changed.union(*(paths for _, paths in commits)))

    def texts(self) -> dict[str, str]:
        task = own_task(self._space, self._session)
        how = "was compacted" if self._why == "compacted" else self._why
        state = [f"The session {how} without a handover."]
        if self.commits:
            state.append(f"It made {count(len(self.commits), 'commit')}: {'; '.join(self.commits[:10])}.")
        if self.files:
            state.append(f"It changed {listing(self.files, 20)}.")
        return {
            "objective": task["intent"] if task else "Not announced.",
            "current_state": " ".join(state),
            "next_action": "Review those changes, and ask whether to go on with them.",
        }


def _shared_its_checkout(space: Workspace, session: Row, since: float) -> bool:
    root, number = session["worktree"], session["id"]
    # A session closed after this one began may have been dead before that: ask when it was last seen.
    sql = "SELECT 1 FROM sessions WHERE (ended_at IS NULL OR ended_at > ?1) AND seen_at > ?1"
    if space.db.row(f"{sql} AND worktree = ?2 AND id != ?3", since, root, number):
        return True
    return any(peer["worktree"] == root and peer["id"] != number for peer in sessions.attached(space))


def _changed(path: str, before: str | None, until: float) -> bool:
    now = signature(path)
    modified = now.partition(":")[0]
    return now != before and (not modified.isdigit() or int(modified) / 1e9 <= until)
