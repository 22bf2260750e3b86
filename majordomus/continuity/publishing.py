"""Pushing this clone's records to its own ref. No branch, index, working tree or local ref is touched."""

from typing import TypedDict

from majordomus.continuity import ledger, outgoing, records
from majordomus.continuity.exporting import export
from majordomus.continuity.objects import write_commit
from majordomus.continuity.remote import as_argument, ask_remote, chosen_remote, published_refs, shown
from majordomus.state import facts
from majordomus.state.folder import FolderLock
from majordomus.tasks.landings import Landings
from majordomus.workspace import Workspace


class OtherRef(TypedDict):
    """A ref that may be this clone's, and the command that deletes it."""

    ref: str
    command: str


class Publication(TypedDict):
    """`left_out` counts the old records that did not fit. `former` are its refs from before a move or a copy."""

    remote: str
    ref: str
    records: list[records.Published]
    held_back: list[outgoing.HeldBack]
    left_out: int
    former: list[OtherRef]
    pushed: bool


class Withdrawal(TypedDict):
    """`others` are named only when no ref is known to be this clone's, since it may have lost track of its own."""

    remote: str
    ref: str
    deleted: bool
    former: list[OtherRef]
    others: list[OtherRef]


def publish(space: Workspace, named: str | None, *, every_branch: bool, dry_run: bool) -> Publication:
    remote = chosen_remote(space, named, "publish")
    ref = f"{records.REFS}/{ledger.clone_id(space.db)}"
    with FolderLock(space.checkout.common_dir):
        ledger.drop_passwords(space.db)
        Landings(space).record_all()
        earlier = ledger.published(space.db, remote)
        candidates = export(space, remote, earlier, None if every_branch else space.branches.here.name)
        allowed, held_back = outgoing.screened(space, candidates, earlier)
        listed = outgoing.within_limits(allowed)
        result: Publication = {
            "remote": shown(remote),
            "ref": ref,
            "records": listed,
            "held_back": held_back,
            "left_out": len(allowed) - len(listed),
            "former": [],
            "pushed": False,
        }
        if dry_run:
            return result
        if former := ledger.former_ids(space.db):
            result["former"] = _named(remote, [one for one in published_refs(space, remote) if one in former])
        report = _push(space, remote, f"+{write_commit(space.root, outgoing.file_of(listed))}:{ref}")
        result["pushed"] = "\n=\t" not in f"\n{report}"
        with space.db as db:
            facts.remember(db, "publish remote", remote)
            ledger.set_published(db, remote, listed)
    return result


def unpublish(space: Workspace, named: str | None) -> Withdrawal:
    remote, mine = chosen_remote(space, named, "publish"), ledger.clone_id(space.db)
    ref = f"{records.REFS}/{mine}"
    with FolderLock(space.checkout.common_dir):
        ledger.drop_passwords(space.db)
        clones = list(published_refs(space, remote))
        if mine in clones:
            _push(space, remote, f":{ref}")
        with space.db as db:
            ledger.set_published(db, remote, [])
    former = [one for one in ledger.former_ids(space.db) if one in clones]
    return {
        "remote": shown(remote),
        "ref": ref,
        "deleted": mine in clones,
        "former": _named(remote, former),
        "others": [] if mine in clones or former else _named(remote, clones),
    }


def _named(remote: str, clones: list[str]) -> list[OtherRef]:
    refs = [f"{records.REFS}/{clone}" for clone in clones if records.CLONE_NAME.fullmatch(clone)]
    return [{"ref": ref, "command": f"git push {as_argument(remote)} --delete {ref}"} for ref in refs]


def _push(space: Workspace, remote: str, refspec: str) -> str:
    options = ("--porcelain", "--no-follow-tags", "--recurse-submodules=no")
    return ask_remote(space, remote, "push", *options, "--", remote, refspec)
