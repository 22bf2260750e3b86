"""Which records leave this machine, and in what form."""

import json
from collections.abc import Iterator
from typing import Any, TypedDict

import msgspec

from majordomus.continuity import records
from majordomus.continuity.ledger import Published
from majordomus.continuity.scrubbing import Scrubber
from majordomus.continuity.tables import TABLES, Row
from majordomus.credentials import credential_in
from majordomus.git.checkout import DETACHED
from majordomus.git.command import git_with_input
from majordomus.notes.decisions import DECISIONS
from majordomus.notes.handovers import HANDOVERS
from majordomus.notes.questions import QUESTIONS
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.records import TASKS, scope_of
from majordomus.text import one_line
from majordomus.workspace import Workspace

_FREE_TEXT = {"intent", "objective", "current_state", "next_action", "what", "why", "question", "answer"}
_HEADER = json.dumps({"format": records.FORMAT}) + "\n"


class HeldBack(TypedDict):
    """`id` and `command` are null for a record that was published earlier and is no longer kept here."""

    kind: str
    id: int | None
    reason: str
    command: str | None
    was_published: bool


def own_records(space: Workspace, branch: str | None) -> Iterator[Published]:
    """Of one branch, or of all."""
    scrubber = Scrubber(space.checkout)
    for record in map(msgspec.to_builtins, _worth_sending(space, branch)):
        yield record | {name: record[name] and scrubber.scrub(record[name]) for name in record.keys() & _FREE_TEXT}


def _worth_sending(space: Workspace, branch: str | None) -> Iterator[records.Record]:
    db, attendances = space.db, Attendances(space)

    def is_chosen(name: str) -> bool:
        return name != DETACHED and branch in (None, name)

    for task in TASKS.of_origin(db, ""):
        if is_chosen(task.branch) and not task.outcome:
            yield _as(records.Task, task, scope=scope_of(db, task), attended_at=attendances.of(task).seen_at)
    handovers = [one for one in HANDOVERS.of_origin(db, "") if is_chosen(one.branch)]
    # Of the derived ones, only a branch's last is ever offered.
    last_derived = {one.branch: one for one in sorted(handovers, key=lambda one: one.id) if one.derived}
    unpushed = _unpushed(space.root, {one.head for one in handovers})
    for one in handovers:
        if not one.derived or one is last_derived[one.branch]:
            files = [_sendable_path(path) for path in one.changed_files]
            yield _as(records.Handover, one, pushed=one.head not in unpushed, changed_files=files)
    yield from (_as(records.Decision, one) for one in DECISIONS.of_origin(db, "") if is_chosen(one.branch))
    yield from (_as(records.Question, one) for one in QUESTIONS.of_origin(db, "") if is_chosen(one.branch))


def _as(shape: type[records.Record], row: Row, **values: Any) -> records.Record:
    return shape(**{name: value for name, value in row._asdict().items() if name in shape.__struct_fields__} | values)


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
    row = next((one for one in TABLES[kind].by_uid(space.db, record["uid"]) if not one.origin), None)
    return {
        "kind": kind,
        "id": row.id if row else None,
        "reason": reason,
        "command": f"majordomus forget {kind} {row.id}" if row else None,
        "was_published": was_published,
    }


def _sendable_path(path: str) -> str:
    """A file's name need not be UTF-8, nor short."""
    return path.encode(errors="replace").decode()[: records.LONGEST_PATH]


def _unpushed(root: str, heads: set[str]) -> set[str]:
    arguments = ("rev-list", "--ignore-missing", "--stdin", "--not", "--remotes")
    return set(git_with_input(root, *arguments, content="".join(f"{head}\n" for head in heads).encode()).text().split())
