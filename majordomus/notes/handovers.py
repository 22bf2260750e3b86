"""Handovers: never changed by a later one, and offered to the next session on their branch."""

from __future__ import annotations

import json

from majordomus.git.changes import Status
from majordomus.git.checkout import DETACHED, UNBORN, checkout_at
from majordomus.git.command import Git
from majordomus.git.label import label
from majordomus.notes.authored import add_record, note_of, required
from majordomus.overlap.holders import own_task
from majordomus.sessions.baselines import dirty_snapshot, set_baseline
from majordomus.text import legible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from majordomus.git.checkout import Checkout
    from majordomus.state.database import Row
    from majordomus.views.json_types import Handover
    from majordomus.workspace import Workspace

SECTIONS = {"objective": "Objective", "current_state": "Current State", "next_action": "Next Action"}
MOST_FILES = 500


def hand_over(space: Workspace, session: Row | None, sections: Mapping[str, str], uid: str | None = None) -> Row:
    texts = {key: required(sections.get(key, ""), title) for key, title in SECTIONS.items()}
    dirty = [legible(path) for path in Status(space.root).paths()]
    snapshot = dirty_snapshot(space.root, dirty)
    with space.db:
        if session:  # What it has changed so far is accounted for.
            set_baseline(space, session, space.checkout, snapshot)
        return store(space, session, space.root, *space.checkout.position(), dirty, texts, False, uid)


def store(
    space: Workspace,
    session: Row | None,
    worktree: str,
    branch: str,
    head: str,
    files: list[str],
    texts: Mapping[str, str],
    derived: bool,
    uid: str | None = None,
) -> Row:
    task = own_task(space, session)
    row = add_record(
        space,
        "handovers",
        session,
        uid,
        session_id=session and session["id"],
        task_id=task and task["id"],
        worktree=worktree,
        branch=branch,
        head=head,
        derived=derived,
        changed_files=json.dumps(files[:MOST_FILES]),
        **texts,
    )
    space.db.emit("handover.added", id=row["id"], peer=row["author"], derived=derived)
    return row


def offered(space: Workspace) -> list[Handover]:
    """The authored handover for this checkout, and after it a derived one if that is newer."""
    authored, derived = _newest(space, derived=False), _newest(space, derived=True)
    if authored and derived and derived["created_at"] <= authored["created_at"]:
        derived = None
    return [handover_of(space, row) for row in (authored, derived) if row]


def handover_of(space: Workspace, row: Row, checkout: Checkout | None = None) -> Handover:
    name, commits = label(checkout or space.checkout, row["branch"], row["head"])
    unpushed = row["pushed"] == 0 and row["head"] != UNBORN and name not in ("exact", "advanced")
    return {
        **note_of(space, row),
        "label": name,
        "commits": commits,
        "head": row["head"],
        "derived": bool(row["derived"]),
        "settled": row["settled"],
        "objective": row["objective"],
        "current_state": row["current_state"],
        "next_action": row["next_action"],
        "changed_files": json.loads(row["changed_files"]),
        "unpushed": unpushed and _is_known_to_be_absent(space, row["head"]),
    }


def recent_handovers(space: Workspace, limit: int) -> list[Handover]:
    """Of every branch, each labelled against the checkout that it was left in."""
    rows = space.db.rows("SELECT * FROM handovers ORDER BY id DESC LIMIT ?", limit)
    return [handover_of(space, row, checkout_at(row["worktree"]) if row["worktree"] else None) for row in rows]


def _is_known_to_be_absent(space: Workspace, commit: str) -> bool:
    """Git exits 1 for an object that it does not have, and 128 when it could not look."""
    return Git(space.root, "cat-file", "-e", commit).wait().code == 1


def _newest(space: Workspace, *, derived: bool) -> Row | None:
    def last(condition: str, *values: object) -> Row | None:
        sql = f"SELECT * FROM handovers WHERE branch = ? AND derived = ? AND {condition}"
        return space.db.row(f"{sql} ORDER BY created_at DESC LIMIT 1", space.checkout.branch, derived, *values)

    here = last("worktree = ?", space.root)
    if space.checkout.branch == DETACHED:
        return here  # Two detached checkouts share no branch.
    if not here:
        return last("1")
    # Work that went to another machine and came back is later than what this one left.
    return last("origin != '' AND created_at > ?", here["created_at"]) or here
