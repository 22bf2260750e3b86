"""Fetching the other clones' records. They are untrusted: validated, capped, and later quoted."""

import time
from typing import TypedDict

import msgspec

from majordomus.continuity import ledger, records
from majordomus.continuity.remote import as_argument, ask_remote, chosen_remote, published_refs, shown
from majordomus.continuity.tables import TABLES
from majordomus.errors import Refusal
from majordomus.git.command import Git, git_with_input
from majordomus.globs import expand_braces
from majordomus.state import events, facts
from majordomus.state.folder import FolderLock
from majordomus.tasks.records import set_scope
from majordomus.text import count, one_line
from majordomus.workspace import Workspace

_MOST_NAMED = 20
# What this machine may have added to a fetched record, and a later fetch must not take back.
_LOCAL = ("settled", "answer", "answered_by", "answered_at")
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc")


class Resumption(TypedDict):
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
        stored, rejected = 0, [clone for clone in later if clone in rejected]
        for clone in sorted({*fresh, *(seen.keys() - theirs.keys())}):
            try:
                found = _read(space.root, clone, theirs[clone], skipped) if clone in theirs else []
            except Refusal as reason:
                skipped.append(f"{records.REFS}/{clone}: {reason}")
                rejected.append(clone)
                continue
            if clone in theirs:
                seen[clone] = theirs[clone]
            else:
                del seen[clone]
            with space.db as db:
                wanted = _wanted(space, found)
                _store(space, clone, wanted)
                ledger.set_fetched(db, remote, seen)
                events.emit(db, "handover.fetched", origin=clone, records=len(wanted))
            stored += len(wanted)
        with space.db as db:
            ledger.set_rejected(db, remote, rejected)
            facts.remember(db, "resume remote", remote)
    if later:
        remedy = f"run `majordomus continuity resume --remote {as_argument(remote)}` for the next"
        skipped.append(f"{count(len(later), 'clone')}: {records.CLONES_AT_A_TIME} are fetched at a time; {remedy}")
    return {"remote": shown(remote), "clones": len(theirs), "records": stored, "skipped": skipped}


def _other_clones(space: Workspace, remote: str, skipped: list[str]) -> dict[str, str]:
    mine, found = ledger.clone_id(space.db), {}
    for clone, commit in published_refs(space, remote).items():
        if not records.CLONE_NAME.fullmatch(clone):
            skipped.append(f"{records.REFS}/{one_line(clone)}: not a clone's name")
        elif clone != mine:
            found[clone] = commit
    return found


def _wanted(space: Workspace, found: list[records.Record]) -> list[records.Record]:
    """Not what was forgotten here, nor this clone's own, which come back from its ref of before a move."""
    unwanted = ledger.forgotten(space.db)
    for table in TABLES.values():
        unwanted.update(row.uid for row in table.of_origin(space.db, ""))
    return [record for record in found if record.uid not in unwanted]


def _read(root: str, clone: str, commit: str, skipped: list[str]) -> list[records.Record]:
    asked = git_with_input(root, "cat-file", "--batch-check", content=f"{commit}:{records.FILE_NAME}\n".encode())
    blob, kind, size, *_ = [*asked.text().split(), ""]
    if kind != "blob":
        raise Refusal(f"it has no {records.FILE_NAME}, or moved while it was fetched")
    if int(size) > records.MOST_BYTES:
        raise Refusal("larger than the limit of 16 MB")
    reading = Git(root, "cat-file", "blob", blob).wait()
    if reading.code:
        raise Refusal(f"git could not read it: {reading.complaint()}; mend that and try again")
    header, *lines = reading.output.rstrip().split(b"\n")
    try:
        if msgspec.json.decode(header, type=records.Header).format > records.FORMAT:
            raise Refusal("published by a newer release; upgrade majordomus")
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refusal("its first line is not a header") from None
    if len(lines) > records.MOST_RECORDS:
        raise Refusal(f"more than the limit of {records.MOST_RECORDS:,} records")
    found, bad = [], []
    for number, line in enumerate(lines, 2):
        try:
            record = records.DECODER.decode(line)
            for pattern in record.scope if isinstance(record, records.Task) else ():
                expand_braces(pattern)
            found.append(record)
        except (msgspec.DecodeError, UnicodeError, RecursionError, Refusal) as reason:
            bad.append(f"{records.REFS}/{clone}, line {number}: {one_line(str(reason), 120)}")
    skipped += bad[:_MOST_NAMED]
    if len(bad) > _MOST_NAMED:
        skipped.append(f"{records.REFS}/{clone}: {len(bad) - _MOST_NAMED} more bad records")
    return found


def _store(space: Workspace, clone: str, found: list[records.Record]) -> None:
    """Make this clone's rows say what its ref says now."""
    db, now = space.db, time.time()
    for kind, table in TABLES.items():
        before = {row.uid: row for row in table.of_origin(db, clone)}
        current = {record.uid: record for record in found if record.__struct_config__.tag == kind}
        for uid in before.keys() - current.keys():
            table.remove(db, before[uid].id)
        for uid, record in current.items():
            values, known = msgspec.structs.asdict(record), before[uid]._asdict() if uid in before else {}
            scope = values.pop("scope", None)
            for name, value in values.items():
                if name.endswith("_at") and value and value > now:
                    # A clock that runs ahead must not keep a record the newest for ever.
                    values[name] = known.get(name) or now
            values |= {name: known[name] for name in _LOCAL if known.get(name) and not values[name]}
            row = table.store(db, table.record(**values, origin=clone))
            if scope is not None:
                set_scope(db, row, scope, row.created_at)
