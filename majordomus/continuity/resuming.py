"""Fetching the other clones' refs, and merging those that have changed."""

from typing import TypedDict

from majordomus.continuity import ledger, records
from majordomus.continuity.merging import Merger
from majordomus.continuity.reading import read_ref
from majordomus.continuity.records import Published
from majordomus.continuity.remote import as_argument, ask_remote, chosen_remote, published_refs, shown
from majordomus.errors import Refusal
from majordomus.state import events, facts
from majordomus.state.folder import FolderLock
from majordomus.text import count, one_line
from majordomus.workspace import Workspace

_UNFINISHED = ""  # In place of a commit, so that the ref is read again.
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc")


class Resumption(TypedDict):
    """`records` counts those that are new here or have changed."""

    remote: str
    clones: int
    records: int
    skipped: list[str]


def resume(space: Workspace, named: str | None) -> Resumption:
    remote = chosen_remote(space, named, "resume")
    skipped: list[str] = []
    with FolderLock(space.checkout.common_dir):  # `forget` deletes the objects that a fetch brings.
        ledger.drop_passwords(space.db)
        theirs = _other_clones(space, remote, skipped)
        seen = ledger.fetched(space.db, remote)
        rejected = [clone for clone in ledger.rejected(space.db, remote) if clone in theirs]
        changed = [clone for clone, commit in theirs.items() if seen.get(clone) != commit]
        # Those that could not be read queue behind the rest, so that they never keep one from its turn.
        waiting = [*sorted(set(changed) - set(rejected)), *(clone for clone in rejected if clone in changed)]
        fresh, later = waiting[: records.CLONES_AT_A_TIME], waiting[records.CLONES_AT_A_TIME :]
        if fresh:
            refs = [f"{records.REFS}/{clone}" for clone in fresh]
            ask_remote(space, remote, *_FETCH, "--refmap=", "--", remote, *refs)
        merger = Merger(space.db)
        commits = {clone: theirs[clone] for clone in fresh}
        rejected = [clone for clone in later if clone in rejected]
        rejected += _merge_refs(space, remote, merger, commits, skipped)
        # Last, since a clone that has moved publishes the same records under a new name.
        for clone in sorted(seen.keys() - theirs.keys()):
            with space.db as db:
                merger.merge_ref(clone, [])
                _note_read(space, remote, clone, None)
                events.emit(db, "handover.fetched", origin=clone, records=0)
        with space.db as db:
            ledger.set_rejected(db, remote, rejected)
            facts.remember(db, "resume remote", remote)
    if later:
        remedy = f"run `majordomus continuity resume --remote {as_argument(remote)}` for the next"
        skipped.append(f"{count(len(later), 'clone')}: {records.CLONES_AT_A_TIME} are fetched at a time; {remedy}")
    return {"remote": shown(remote), "clones": len(theirs), "records": len(merger.changed), "skipped": skipped}


def _other_clones(space: Workspace, remote: str, skipped: list[str]) -> dict[str, str]:
    mine, found = ledger.clone_id(space.db), {}
    for clone, commit in published_refs(space, remote).items():
        if not records.CLONE_NAME.fullmatch(clone):
            skipped.append(f"{records.REFS}/{one_line(clone)}: not a clone's name")
        elif clone != mine:
            found[clone] = commit
    return found


def _merge_refs(
    space: Workspace, remote: str, merger: Merger, commits: dict[str, str], skipped: list[str]
) -> list[str]:
    """Returns the clones to read again: one ref may refer to a record that only another brings."""
    again: list[str] = []
    postponed: dict[str, list[Published]] = {}
    for clone, commit in sorted(commits.items()):
        try:
            found = read_ref(space.root, clone, commit, skipped)
        except Refusal as reason:
            skipped.append(f"{records.REFS}/{clone}: {reason}")
            again.append(clone)
            continue
        with space.db as db:
            before = len(merger.changed)
            postponed[clone] = merger.merge_ref(clone, found)
            _note_read(space, remote, clone, _UNFINISHED if postponed[clone] else commit)
            if changed := len(merger.changed) - before:
                events.emit(db, "handover.fetched", origin=clone, records=changed)
    for clone in filter(postponed.get, postponed):
        with space.db:
            if merger.merge(clone, postponed[clone]):
                again.append(clone)
            else:
                _note_read(space, remote, clone, commits[clone])
    return again


def _note_read(space: Workspace, remote: str, clone: str, commit: str | None) -> None:
    seen = ledger.fetched(space.db, remote)
    if commit is None:
        del seen[clone]
    else:
        seen[clone] = commit
    ledger.set_fetched(space.db, remote, seen)
