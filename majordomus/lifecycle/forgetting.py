"""`forget`: removing a record, and every copy of its words that this clone holds."""

import glob
from typing import TypedDict

from majordomus.continuity import ledger
from majordomus.continuity.objects import delete_leftovers
from majordomus.continuity.remote import as_argument, shown
from majordomus.errors import Refusal
from majordomus.files import discard
from majordomus.lifecycle.quotations import erase_quotations
from majordomus.state.damage import SALVAGED, SET_ASIDE
from majordomus.state.database import Database, Row
from majordomus.state.folder import FolderLock
from majordomus.workspace import Workspace

_WHERE_IDS_ARE_SHOWN = {
    "handover": "`majordomus handover --show` and `majordomus session show` give their ids",
    "decision": "`majordomus decision` lists them",
    "question": "`majordomus question list` shows them",
    "task": "`majordomus peers` shows the open ones",
}
_UNFINISHED = "forgetting"  # A fact, kept while the row is gone and its bytes may not be.


class Forgotten(TypedDict):
    """`derived` are the ids of the handovers that went with a task. `remaining` says where copies still are."""

    kind: str
    id: int
    derived: list[int]
    remaining: list[str]


class _Deleted(Forgotten):
    uid: str


def forget(space: Workspace, kind: str, number: int) -> Forgotten:
    with FolderLock(space.checkout.common_dir):  # Or a publish that is under way would remember it again.
        with space.db as db:
            deleted: _Deleted | None = db.fact(_UNFINISHED)
            if not deleted or (deleted["kind"], deleted["id"]) != (kind, number):
                deleted = _delete(db, kind, number)
                db.set_fact(_UNFINISHED, deleted)
        db.compact()
        remaining = [*deleted["remaining"], *_clear_copies(db.state_dir, deleted["uid"]), *_clear_git(space)]
        db.drop_fact(_UNFINISHED)
    return {"kind": kind, "id": number, "derived": deleted["derived"], "remaining": remaining}


def _delete(db: Database, kind: str, number: int) -> _Deleted:
    if not (record := db.row(f"SELECT * FROM {kind}s WHERE id = ?", number)):
        raise Refusal(f"there is no {kind} {number}; {_WHERE_IDS_ARE_SHOWN[kind]}")
    uid, derived = record["uid"], list[Row]()
    for row in db.rows(f"SELECT * FROM {kind}s WHERE uid = ?", uid):  # Copies of one clone publish the same record.
        if kind == "task":
            derived += _derived_from(db, row)
        _delete_row(db, kind, row)
    for row in derived:
        _delete_row(db, "handover", row)
    uids = {uid, *(row["uid"] for row in derived)}
    ledger.add_forgotten(db, uids)
    remaining = [
        f"{shown(remote)} has it until you run `majordomus continuity publish --remote {as_argument(remote)}`"
        for remote in _withdraw(db, uids, with_pruned=kind == "task")
    ]
    if record["origin"]:
        remaining.append(f"machine {record['origin']} wrote it, and publishes it until it is forgotten there")
    return {"kind": kind, "id": number, "uid": uid, "derived": [row["id"] for row in derived], "remaining": remaining}


def _derived_from(db: Database, task: Row) -> list[Row]:
    """A derived handover's objective is its task's intent. A fetched one has no other link to it."""
    sql = "SELECT * FROM handovers WHERE derived AND origin = ? AND (task_id = ? OR objective = ?)"
    return db.rows(sql, task["origin"], task["id"], task["intent"])


def _delete_row(db: Database, kind: str, row: Row) -> None:
    erase_quotations(db, kind, row)
    db.run(f"DELETE FROM {kind}s WHERE id = ?", row["id"])
    if kind == "task":
        db.run("UPDATE sessions SET task_id = NULL WHERE task_id = ?", row["id"])


def _withdraw(db: Database, uids: set[str], *, with_pruned: bool) -> list[str]:
    """Take them out of what each publish carries over, and name the remotes that have them.

    Of a derived handover that has been pruned here, nothing says any more which task it quotes.
    """
    ledger.drop_passwords(db)
    here = {row["uid"] for row in db.rows("SELECT uid FROM handovers WHERE derived")}
    remotes = []
    for remote in ledger.remotes_published_to(db):
        before = ledger.published(db, remote)
        kept = [record for record in before if record["uid"] not in uids]
        if with_pruned:
            kept = [record for record in kept if not record.get("derived") or record["uid"] in here]
        if len(kept) < len(before):
            ledger.set_published(db, remote, kept)
            remotes.append(remote)
    return remotes


def _clear_copies(state_dir: str, uid: str) -> list[str]:
    """A damaged database that was never salvaged may hold the only copy of other records, so it is only named."""
    remaining = []
    for path in glob.glob(f"{glob.escape(state_dir)}/{SET_ASIDE}*"):
        if path.startswith(f"{state_dir}/{SALVAGED}"):
            discard(path)
            continue
        with open(path, "rb") as file:
            if uid.encode() in file.read():
                remaining.append(f"the damaged database {path} has it; delete that file")
    return remaining


def _clear_git(space: Workspace) -> list[str]:
    remedy = "`git gc --prune=now` drops every object that nothing refers to"
    try:
        if not ledger.has_used_a_remote(space.db) or delete_leftovers(space.root):
            return []
    except Refusal as reason:
        return [f"git's objects may have it, and could not be searched ({reason}); {remedy}"]
    return [f"git has packed published records, perhaps this one; {remedy}"]
