"""`forget`: removing a record, and every copy of its words that this clone holds."""

import glob
from typing import TypedDict

from majordomus.continuity import ledger
from majordomus.continuity.objects import delete_leftovers
from majordomus.continuity.remote import as_argument, shown
from majordomus.continuity.tables import TABLES, Row
from majordomus.errors import Refusal
from majordomus.files import discard
from majordomus.lifecycle.quotations import erase_quotations
from majordomus.notes import handovers
from majordomus.notes.handovers import Handover
from majordomus.sessions import records as sessions
from majordomus.state import facts
from majordomus.state.damage import SALVAGED, SET_ASIDE
from majordomus.state.database import Database
from majordomus.state.folder import FolderLock
from majordomus.tasks import records as tasks
from majordomus.tasks.records import Task
from majordomus.workspace import Workspace

_WHERE_IDS_ARE_SHOWN = {
    "handover": "`majordomus handover --show` and `majordomus session show` give their ids",
    "decision": "`majordomus decision` lists them",
    "question": "`majordomus question list` shows them",
    "task": "`majordomus task list --all` shows them",
}
_UNFINISHED = "forgetting"  # Names a fact that is kept from the row's deletion until its copies are erased.


class Forgotten(TypedDict):
    """`derived` are the ids of the handovers that went with a task. `remaining` says where copies still are."""

    kind: str
    id: int
    derived: list[int]
    remaining: list[str]


class _Deleted(Forgotten):
    uid: str


def forget(space: Workspace, kind: str, number: int) -> Forgotten:
    with FolderLock(space.checkout.common_dir):  # Otherwise a running publish could store it again.
        with space.db as db:
            deleted: _Deleted | None = facts.recall(db, _UNFINISHED)
            if not deleted or (deleted["kind"], deleted["id"]) != (kind, number):
                deleted = _delete(db, kind, number)
                facts.remember(db, _UNFINISHED, deleted)
        db.compact()
        remaining = [*deleted["remaining"], *_clear_copies(db.state_dir, deleted["uid"]), *_clear_git(space)]
        facts.drop(db, _UNFINISHED)
    return {"kind": kind, "id": number, "derived": deleted["derived"], "remaining": remaining}


def _delete(db: Database, kind: str, number: int) -> _Deleted:
    if not (record := TABLES[kind].by_id(db, number)):
        raise Refusal(f"there is no {kind} {number}; {_WHERE_IDS_ARE_SHOWN[kind]}")
    uid, derived = record.uid, list[Handover]()
    for row in TABLES[kind].by_uid(db, uid):  # Copies of one clone publish the same record.
        if kind == "task":
            derived += _derived_from(db, row)
        _delete_row(db, kind, row)
    for row in derived:
        _delete_row(db, "handover", row)
    uids = {uid, *(row.uid for row in derived)}
    ledger.add_forgotten(db, uids)
    remaining = [
        f"{shown(remote)} has it until you run `majordomus continuity publish --remote {as_argument(remote)}`"
        for remote in _withdraw(db, uids, with_pruned=kind == "task")
    ]
    if record.origin:
        remaining.append(f"machine {record.origin} wrote it, and publishes it until it is forgotten there")
    return {"kind": kind, "id": number, "uid": uid, "derived": [row.id for row in derived], "remaining": remaining}


def _derived_from(db: Database, task: Task) -> list[Handover]:
    """A derived handover's objective is its task's intent. A fetched one has no other link to it."""
    derived = [one for one in handovers.all_derived(db) if one.origin == task.origin]
    return [one for one in derived if one.task_id == task.id or one.objective == task.intent]


def _delete_row(db: Database, kind: str, row: Row) -> None:
    erase_quotations(db, kind, row)
    TABLES[kind].remove(db, row.id)
    if isinstance(row, Task):
        _unlink(db, row)


def _unlink(db: Database, task: Task) -> None:
    """Remove the links to a deleted task. For a fetched task, those changes are not published."""
    change_task = tasks.TASKS.adopt if task.origin else tasks.TASKS.change
    change_handover = handovers.HANDOVERS.adopt if task.origin else handovers.HANDOVERS.change
    for session in sessions.of_task(db, task.id):
        sessions.change(db, session, session._replace(task_id=None))
    for later in tasks.following(db, task):
        change_task(db, later, later._replace(after=[uid for uid in later.after if uid != task.uid]))
    for handover in handovers.of_task(db, task.id):
        settled = task.outcome if task.is_closed else None
        change_handover(db, handover, handover._replace(task_id=None, settled=settled))


def _withdraw(db: Database, uids: set[str], *, with_pruned: bool) -> list[str]:
    """Take them out of what each publish carries over, and name the remotes that have them.

    Of a derived handover that has been pruned here, nothing says any more which task it quotes.
    """
    ledger.drop_passwords(db)
    here = {one.uid for one in handovers.all_derived(db)}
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
