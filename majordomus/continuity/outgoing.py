"""Which records leave this machine, and in what form."""

import json
from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec

from majordomus.continuity import records
from majordomus.continuity.ledger import Published
from majordomus.continuity.scrubbing import Scrubber
from majordomus.credentials import credential_in
from majordomus.git.checkout import DETACHED
from majordomus.git.command import git_with_input
from majordomus.overlap.holders import Parties, scope_of
from majordomus.text import one_line
from majordomus.workspace import Workspace

_FREE_TEXT = {"intent", "objective", "current_state", "next_action", "what", "why", "question", "answer"}
_HEADER = json.dumps({"format": records.FORMAT}) + "\n"
_WORTH_SENDING = {
    records.Task: "outcome IS NULL",
    # Of the derived ones, only a branch's last is ever offered.
    records.Handover: "(NOT derived OR id IN"
    " (SELECT max(id) FROM handovers WHERE derived AND origin = '' GROUP BY branch))",
}


class HeldBack(TypedDict):
    """`id` and `command` are null for a record that was published earlier and is no longer kept here."""

    kind: str
    id: int | None
    reason: str
    command: str | None
    was_published: bool


def own_records(space: Workspace, branch: str | None) -> Iterator[Published]:
    """Of one branch, or of all."""
    scrubber, parties = Scrubber(space.checkout), Parties(space)
    for shape, table in records.TABLES.items():
        sql = f"SELECT * FROM {table} WHERE origin = '' AND branch != ?1 AND branch = coalesce(?2, branch)"
        rows = space.db.rows(f"{sql} AND {_WORTH_SENDING.get(shape, '1')}", DETACHED, branch)
        unpushed = _unpushed(space.root, {row["head"] for row in rows}) if shape is records.Handover else set()
        for row in rows:
            values = {name: row[name] for name in shape.__struct_fields__ if name in dict(row)}
            if shape is records.Task:
                party = parties.of_task(row["id"])
                values["scope"] = scope_of(space, row)
                values["attended_at"] = max(row["attended_at"], party.seen_at if party else 0)
            elif shape is records.Handover:
                values |= {"derived": bool(row["derived"]), "pushed": row["head"] not in unpushed}
                values["changed_files"] = [_sendable_path(path) for path in json.loads(row["changed_files"])]
            for name in values.keys() & _FREE_TEXT:
                values[name] = values[name] and scrubber.scrub(values[name])
            yield msgspec.to_builtins(shape(**values))


def screened(
    space: Workspace, candidates: list[Published], earlier: list[Published]
) -> tuple[list[Published], list[HeldBack]]:
    """Those that may go, and those that may not."""
    passed, held = [], []
    sent = {record["uid"]: record for record in earlier}
    for record in candidates:
        if reason := _objection(record):
            was_published = record["uid"] in sent and _objection(sent[record["uid"]]) is not None
            held.append(_held_back(space, record, reason, was_published))
        else:
            passed.append(record)
    return passed, held


def within_limits(candidates: list[Published]) -> list[Published]:
    """As many as another clone will accept, oldest first. What is still owed gets its place before history."""
    newest_first = sorted(candidates, key=_age_order, reverse=True)
    owed, seen = set(), set()
    for record in newest_first:
        place = record["kind"], record["branch"], record.get("derived")
        is_offered = record["kind"] == "handover" and place not in seen
        if is_offered or record["kind"] == "task" or (record["kind"] == "question" and not record["answer"]):
            owed.add(record["uid"])
        seen.add(place)
    kept, size = [], len(_HEADER)
    for record in sorted(newest_first, key=lambda one: one["uid"] not in owed)[: records.MOST_RECORDS]:
        size += len(_line(record))
        if size > records.MOST_BYTES:
            break
        kept.append(record)
    return sorted(kept, key=_age_order)


def file_of(listed: list[Published]) -> bytes:
    return "".join([_HEADER, *map(_line, listed)]).encode()


def _line(record: Published) -> str:
    return json.dumps(record) + "\n"  # ASCII, so its length is its size.


def _age_order(record: Published) -> tuple[float, str]:
    return record["created_at"], record["uid"]


def _objection(record: Published) -> str | None:
    for field, value in record.items():
        texts: list[Any] = value if isinstance(value, list) else [value]
        for text in texts:
            if isinstance(text, str) and (kind := credential_in(text)):
                return f"its {field.replace('_', ' ')} holds {kind}"
    try:
        records.DECODER.decode(_line(record))
    except msgspec.DecodeError as error:
        return f"other clones would reject it ({one_line(str(error), 120)})"
    return None


def _held_back(space: Workspace, record: Published, reason: str, was_published: bool) -> HeldBack:
    kind = record["kind"]
    row = space.db.row(f"SELECT id FROM {kind}s WHERE origin = '' AND uid = ?", record["uid"])
    return {
        "kind": kind,
        "id": row["id"] if row else None,
        "reason": reason,
        "command": f"majordomus forget {kind} {row['id']}" if row else None,
        "was_published": was_published,
    }


def _sendable_path(path: str) -> str:
    """A file's name need not be UTF-8, nor short."""
    return path.encode(errors="replace").decode()[: records.LONGEST_PATH]


def _unpushed(root: str, heads: set[str]) -> set[str]:
    arguments = ("rev-list", "--ignore-missing", "--stdin", "--not", "--remotes")
    return set(git_with_input(root, *arguments, content="".join(f"{head}\n" for head in heads).encode()).text().split())
