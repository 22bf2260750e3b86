"""What may leave this machine: no credential, nothing that others would reject, and no more than they accept."""

import json
from collections.abc import Iterator
from typing import TypedDict

from majordomus.continuity import records
from majordomus.continuity.reading import parse
from majordomus.continuity.records import Published
from majordomus.continuity.tables import TABLES
from majordomus.credentials import credential_in
from majordomus.errors import Refusal
from majordomus.workspace import Workspace

_HEADER = json.dumps({"format": records.FORMAT}) + "\n"


class HeldBack(TypedDict):
    """`id` and `command` are null for a record that was published earlier and is no longer kept here."""

    kind: str
    id: int | None
    reason: str
    command: str | None
    was_published: bool


def screened(
    space: Workspace, candidates: list[Published], earlier: list[Published]
) -> tuple[list[Published], list[HeldBack]]:
    """Split the records into those that may be published and those that are held back."""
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
    newest_first, owed = sorted(candidates, key=_age_order, reverse=True), _owed(candidates)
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
    return record.get("created_at", 0), record["uid"]  # An amendment has no age.


def _owed(candidates: list[Published]) -> set[str]:
    """The uids of what is open or in force, and of the tasks that those refer to."""
    done = {one["uid"] for one in candidates if one.get("landed_at") or one.get("outcome") == "abandoned"}
    owed, seen = set(), set()
    for record in sorted(candidates, key=_age_order, reverse=True):
        if record["kind"] == "handover":
            place = record.get("task") or record["branch"], record["derived"]
            is_owed = place not in seen and not record["settled"]
            seen.add(place)
        elif record["kind"] == "question":
            is_owed = not record["answer"]
        elif record["kind"] == "decision":
            is_owed = record.get("pinned", False)
        else:
            is_owed = record["uid"] not in done
        if is_owed:
            links = [*record.get("after", []), record.get("parent"), record.get("task")]
            owed.update([record["uid"], *filter(None, links)])
    return owed


def _objection(record: Published) -> str | None:
    for field, value in record.get("fields", record).items():
        for text in _texts(value):
            if kind := credential_in(text):
                return f"its {field.replace('_', ' ')} holds {kind}"
    try:
        parse(_line(record).encode())
    except Refusal as reason:
        return f"other clones would reject it ({reason})"
    return None


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _held_back(space: Workspace, record: Published, reason: str, was_published: bool) -> HeldBack:
    kind = records.kind_of(record)
    row = next(iter(TABLES[kind].by_uid(space.db, record["uid"])), None)
    return {
        "kind": kind,
        "id": row.id if row else None,
        "reason": reason,
        "command": f"majordomus forget {kind} {row.id}" if row else None,
        "was_published": was_published,
    }
