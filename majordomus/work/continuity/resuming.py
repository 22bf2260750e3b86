"""Fetching the other clones' records. They are untrusted: validated, capped, and later quoted."""

import json
import re
from typing import Any

import msgspec

from majordomus.errors import Refusal
from majordomus.git.command import Git, git_with_input
from majordomus.globs import expand_braces
from majordomus.text import one_line
from majordomus.work.continuity import records
from majordomus.work.continuity.remote import ask_remote, chosen_remote, clone_id, shown
from majordomus.work.tasks import set_claims
from majordomus.work.workspace import Workspace

_MOST_NAMED = 20
# What this machine may have added to a fetched record, and a later fetch must not take back.
_LOCAL = ("settled", "answer", "answered_by", "answered_at")


def resume(space: Workspace, named: str | None) -> dict[str, Any]:
    remote = chosen_remote(space, named, "resume")
    skipped: list[str] = []
    theirs = _published_refs(space, remote, skipped)
    seen: dict[str, str] = space.db.fact(f"fetched {remote}") or {}
    fresh = {clone: commit for clone, commit in theirs.items() if seen.get(clone) != commit}
    if fresh:
        options = (
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--recurse-submodules=no",
            "--no-auto-gc",
            "--refmap=",
        )
        ask_remote(space, remote, "fetch", *options, "--", remote, *(f"{records.REFS}/{clone}" for clone in fresh))
    stored = 0
    for clone in sorted(fresh.keys() | (seen.keys() - theirs.keys())):
        try:
            found = _read(space.root, clone, fresh[clone], skipped) if clone in fresh else []
        except Refusal as reason:
            skipped.append(f"{records.REFS}/{clone}: {reason}")
            continue
        seen = {name: commit for name, commit in (seen | {clone: fresh.get(clone, "")}).items() if commit}
        with space.db as db:
            _store(space, clone, found)
            db.set_fact(f"fetched {remote}", seen)
            db.emit("handover.fetched", origin=clone, records=len(found))
        stored += len(found)
    with space.db as db:
        db.set_fact("resume remote", remote)
    return {"remote": shown(remote), "clones": len(theirs), "records": stored, "skipped": skipped}


def _published_refs(space: Workspace, remote: str, skipped: list[str]) -> dict[str, str]:
    mine, found = clone_id(space), dict[str, str]()
    for line in ask_remote(space, remote, "ls-remote", "--refs", "--", remote, f"{records.REFS}/*").splitlines():
        commit, _, ref = line.partition("\t")
        clone = ref.removeprefix(f"{records.REFS}/")
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", clone):
            skipped.append(f"{one_line(ref)}: not a clone's name")
        elif len(found) == records.MOST_CLONES:
            skipped.append(f"{ref}: past the limit of {records.MOST_CLONES} clones")
        elif clone != mine:
            found[clone] = commit
    return found


def _read(root: str, clone: str, commit: str, skipped: list[str]) -> list[records.Record]:
    asked = git_with_input(root, "cat-file", "--batch-check", content=f"{commit}:{records.FILE_NAME}\n".encode())
    blob, kind, size, *_ = [*asked.text().split(), ""]
    if kind != "blob":
        raise Refusal(f"it has no {records.FILE_NAME}, or moved while it was fetched")
    if int(size) > records.MOST_BYTES:
        raise Refusal("larger than the limit of 16 MB")
    header, *lines = Git(root, "cat-file", "blob", blob).wait().output.rstrip().split(b"\n")
    try:
        if msgspec.json.decode(header, type=records.Header).format > records.FORMAT:
            raise Refusal("published by a newer release; upgrade majordomus")
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Refusal("its first line is not a header") from None
    if len(lines) > records.MOST_RECORDS:
        raise Refusal(f"more than the limit of {records.MOST_RECORDS:,} records")
    decoder: msgspec.json.Decoder[records.Record] = msgspec.json.Decoder(records.Record)
    found, bad = [], []
    for number, line in enumerate(lines, 2):
        try:
            record = decoder.decode(line)
            for pattern in record.scope if isinstance(record, records.Task) else ():
                expand_braces(pattern)
            found.append(record)
        except (msgspec.DecodeError, UnicodeError, RecursionError, Refusal) as reason:
            bad.append(f"{records.REFS}/{clone}, line {number}: {one_line(str(reason), 120)}")
    skipped += bad[:_MOST_NAMED]
    skipped += [f"{records.REFS}/{clone}: {len(bad) - _MOST_NAMED} more bad records"] * (len(bad) > _MOST_NAMED)
    return found


def _store(space: Workspace, clone: str, found: list[records.Record]) -> None:
    """Make this clone's rows say what its ref says now."""
    for shape, table in records.TABLES.items():
        before = {row["uid"]: dict(row) for row in space.db.rows(f"SELECT * FROM {table} WHERE origin = ?", clone)}
        current = {record.uid: record for record in found if isinstance(record, shape)}
        for uid in before.keys() - current.keys():
            space.db.run(f"DELETE FROM {table} WHERE origin = ? AND uid = ?", clone, uid)
        for uid, record in current.items():
            values, known = msgspec.structs.asdict(record), before.get(uid, {})
            scope = values.pop("scope", None)
            for name, value in values.items():
                if name.endswith("_at") and value and value > space.now:
                    # A clock that runs ahead must not keep a record the newest for ever.
                    values[name] = known.get(name) or space.now
            values |= {name: known[name] for name in _LOCAL if known.get(name) and not values[name]}
            if "changed_files" in values:
                values["changed_files"] = json.dumps(values["changed_files"])
            row = space.db.put(table, "origin, uid", origin=clone, **values)
            if scope is not None:
                set_claims(space, row, scope, row["created_at"])
