"""Tasks: an intent and a scope, which outlive the sessions that attend them."""

from __future__ import annotations

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.globs import needle
from majordomus.notes.authored import add_record, required
from majordomus.overlap.holders import Parties, own_task, scope_of
from majordomus.sessions.baselines import dirty_snapshot
from majordomus.sessions.records import PERSON, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.state.database import Row
    from majordomus.views.json_types import Task
    from majordomus.workspace import Workspace

MOST_INTENT = 2000


def task_of(space: Workspace, row: Row, parties: Parties | None = None) -> Task:
    party = (parties or Parties(space)).of_task(row["id"])
    return {
        "id": row["id"],
        "intent": row["intent"],
        "scope": scope_of(space, row),
        "author": row["author"],
        "branch": row["branch"],
        "worktree": row["worktree"] or None,
        "origin": row["origin"] or None,
        "claims_live": party is not None,
        "outcome": row["outcome"],
        "last_seen_seconds_ago": space.age(party.seen_at if party else row["attended_at"]),
    }


def unattended(space: Workspace, parties: Parties, branch: str | None = None, limit: int = 200) -> list[Row]:
    """Open tasks with no attached session, latest first. Another machine's go when their claims lapse."""
    among, values = ("AND branch = ?", [branch]) if branch else ("", [])
    sql = f"SELECT * FROM tasks WHERE outcome IS NULL {among} AND (origin = '' OR attended_at > ?)"
    found = []
    oldest = space.now - space.settings.fetched_claim_seconds
    for row in space.db.rows(f"{sql} ORDER BY attended_at DESC", *values, oldest):
        if not ((party := parties.of_task(row["id"])) and party.session):
            found.append(row)
            if len(found) == limit:
                break
    return found


def open_task(space: Workspace, number: int) -> Row:
    if not (row := space.db.row("SELECT * FROM tasks WHERE id = ? AND outcome IS NULL", number)):
        raise Refusal(f"there is no open task {number}; `majordomus peers` shows them")
    if row["origin"]:
        raise Refusal(f"task {number} belongs to machine {row['origin']}; announce one of your own")
    return row


def task_to_finish(space: Workspace, session: Row | None) -> Row | None:
    """The caller's own. A person with none means the unattended task of this checkout, if there is just one."""
    if (task := own_task(space, session)) or (session and session["provider"] != PERSON):
        return task
    here = [one for one in unattended(space, Parties(space), space.checkout.branch) if one["worktree"] == space.root]
    return here[0] if len(here) == 1 else None


def starting_point(space: Workspace, session: Row | None) -> str:
    """What is dirty before a new task, which `check` will not count against it."""
    return dirty_snapshot(space.root, None if own_task(space, session) else Status(space.root).within(10))


def announce(space: Workspace, session: Row, intent: str, scope: list[str], take: int, snapshot: str) -> Row:
    """Open the session's task or update it. With `take`, or the same intent, it takes over an unattended one."""
    intent = required(intent, "the intent", MOST_INTENT) if intent else ""
    branch, head = space.checkout.position()
    with space.db as db:
        session = db.rows("SELECT * FROM sessions WHERE id = ?", session["id"])[0]
        task = _taken(space, session, take) if take else own_task(space, session) or _same_intent(space, intent)
        place = {"worktree": space.root, "branch": branch, "attended_at": space.now}
        if not task:
            if not scope:
                raise Refusal("a new task needs a scope; add --scope PATH..., or `--scope .` for everything")
            first = {"intent": required(intent, "the intent"), "head": head, "dirty": snapshot}
            task = add_record(space, "tasks", session, None, **place, **first)
        elif not Parties(space).of_task(task["id"]):  # Lapsed: others may have claimed its paths since.
            db.run("UPDATE claims SET claimed_at = ? WHERE task_id = ?", space.now, task["id"])
        task = db.put("tasks", "id", **(dict(task) | place | {"intent": intent or task["intent"]}))
        if session["task_id"] != task["id"]:
            db.run("UPDATE tasks SET attended_at = ? WHERE id = ?", space.now, session["task_id"])
        db.run("UPDATE sessions SET task_id = ? WHERE id = ?", task["id"], session["id"])
        if scope:
            set_claims(space, task, scope, space.now)
        db.emit("claim.announced", task=task["id"], peer=name_of(session), scope=scope_of(space, task)[:50])
    return task


def set_claims(space: Workspace, task: Row, scope: list[str], when: float) -> None:
    """A pattern that stays keeps its age, which decides who came first."""
    before, wanted = set(scope_of(space, task)), set(scope)
    for pattern in before - wanted:
        space.db.run("DELETE FROM claims WHERE task_id = ? AND pattern = ?", task["id"], pattern)
    for pattern in wanted - before:
        space.db.run("INSERT INTO claims VALUES (?, ?, ?, ?)", task["id"], pattern, needle(pattern), when)


def _taken(space: Workspace, session: Row, number: int) -> Row:
    task, party = open_task(space, number), Parties(space).of_task(number)
    if party and party.session and party.session["provider"] != PERSON and session["task_id"] != number:
        raise Refusal(f"{party.name} is working on task {number}; announce one of your own")
    return task


def _same_intent(space: Workspace, intent: str) -> Row | None:
    left = unattended(space, Parties(space), space.checkout.branch)
    return next((row for row in left if row["intent"] == intent and not row["origin"]), None)
