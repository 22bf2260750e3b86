"""What one session has changed since its baseline. Beside a peer, only what its own hooks saw is its own."""

import time
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import signature
from majordomus.git.authorship import own_commits
from majordomus.git.changes import Status
from majordomus.git.checkout import Checkout, checkout_at
from majordomus.sessions import baselines, edits
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.text import legible
from majordomus.workspace import Workspace

# Nobody saw when a killed agent died. A file changed this long after its last sign of life is not its work.
_LAST_TURN_SECONDS = 1800
_STATUS_SECONDS = 1.5


class Work(NamedTuple):
    """`checkout` is None where it has gone, or has moved on without the session."""

    checkout: Checkout | None
    files: list[str]
    uncommitted: list[str]
    commits: tuple[str, ...] = ()
    dirty: list[str] | None = None  # All that `git status` listed, whoever changed it.


def work_of(space: Workspace, session: Session, statuses: dict[str, Status], *, is_present: bool) -> Work:
    """`statuses` holds each checkout's `git status`, so that several sessions of one can share it."""
    root, baseline = session.worktree, baselines.find(space.db, session.id, session.worktree)
    since = baseline.taken_at if baseline else session.started_at
    edited = [edit for edit in edits.of_sessions(space.db, [session.id]) if edit.worktree == root]
    fresh = {edit.path for edit in edited if edit.edited_at >= since}
    by_its_hooks = Work(None, sorted(fresh), sorted(fresh))
    checkout = checkout_at(root)
    if not checkout or session.is_person or not (is_present or checkout.branch == session.branch):
        return by_its_hooks
    if root not in statuses:
        statuses[root] = Status(root)
    try:
        made = own_commits(checkout, (baseline or session).head, since)
    except Refusal:
        return by_its_hooks
    commits = [(commit.title, set(map(legible, commit.paths))) for commit in made]
    dirty = statuses[root].within(_STATUS_SECONDS)
    if is_shared := _shared_its_checkout(space, session, since):
        own = {edit.path for edit in edited}
        commits = [(title, paths & own) for title, paths in commits if paths & own]
    changed = fresh if dirty is None else fresh.intersection(dirty)
    if baseline and (before := baselines.files_in(baseline.dirty)) is not None:
        until = time.time() + 60 if is_present else session.seen_at + _LAST_TURN_SECONDS
        moved = {path for path in dirty or () if _has_changed(f"{root}/{path}", before.get(path), until)}
        changed = changed & moved if is_shared and dirty else changed | moved
    files = sorted(changed.union(*(paths for _, paths in commits)))
    return Work(checkout, files, sorted(changed), tuple(title for title, _ in commits), dirty)


def _shared_its_checkout(space: Workspace, session: Session, since: float) -> bool:
    roster = Roster(space)
    # A session closed after this one began may have been dead before that: ask when it was last seen.
    seen = [one for one in (*roster.unclosed, *sessions.closed_since(space.db, since)) if one.seen_at > since]
    return any(peer.worktree == session.worktree and peer.id != session.id for peer in (*seen, *roster.attached))


def _has_changed(path: str, before: str | None, until: float) -> bool:
    now = signature(path)
    modified = now.partition(":")[0]
    return now != before and (not modified.isdigit() or int(modified) / 1e9 <= until)
