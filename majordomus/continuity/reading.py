"""Reading another clone's ref. Its records are untrusted: validated, capped, and later quoted."""

import functools
from typing import Any

import msgspec

from majordomus.continuity import records
from majordomus.continuity.parts import PARTS, TAKINGS
from majordomus.continuity.records import Published, Version
from majordomus.errors import Refusal
from majordomus.git.command import Git, git_with_input
from majordomus.globs import expand_braces
from majordomus.text import one_line

_MOST_NAMED = 20
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def read_ref(root: str, clone: str, commit: str, skipped: list[str]) -> list[Published]:
    """In today's format. Each record has a version for every part that it holds."""
    header, *lines = _content(root, commit).rstrip().split(b"\n")
    try:
        stated_format = msgspec.json.decode(header, type=records.Header).format
    except _UNREADABLE:
        raise Refusal("its first line is not a header") from None
    if stated_format > records.FORMAT:
        raise Refusal("published by a newer release; upgrade majordomus")
    if len(lines) > records.MOST_RECORDS:
        raise Refusal(f"more than the limit of {records.MOST_RECORDS:,} records")
    found, bad = [], []
    for number, line in enumerate(lines, 2):
        try:
            found.append(parse(line))
        except Refusal as reason:
            bad.append(f"{records.REFS}/{clone}, line {number}: {reason}")
    skipped += bad[:_MOST_NAMED]
    if len(bad) > _MOST_NAMED:
        skipped.append(f"{records.REFS}/{clone}: {len(bad) - _MOST_NAMED} more bad records")
    _upgrade([one for one in found if one["kind"] != "amendment" and not one["versions"]], clone)
    for record in found:
        stated = {part: Version(*one) for part, one in record["versions"].items()}
        unchanged = {part: Version(0, 0, clone) for part in PARTS.get(record["kind"], ())}
        record["versions"] = unchanged | stated
    return found


def parse(line: bytes) -> Published:
    try:
        record: Published = msgspec.to_builtins(records.DECODER.decode(line))
        kind = records.kind_of(record)
        if not record["versions"].keys() <= PARTS[kind].keys():
            raise Refusal(f"it has a version of something that no {kind} has")
        if record["kind"] == "amendment":
            record["fields"] = _amended_fields(record)
        for pattern in record.get("fields", record).get("scope", ()):
            expand_braces(pattern)
    except (*_UNREADABLE, Refusal) as reason:
        raise Refusal(one_line(str(reason), 120)) from None
    return record


def _content(root: str, commit: str) -> bytes:
    asked = git_with_input(root, "cat-file", "--batch-check", content=f"{commit}:{records.FILE_NAME}\n".encode())
    blob, kind, size, *_ = [*asked.text().split(), ""]
    if kind != "blob":
        raise Refusal(f"it has no {records.FILE_NAME}, or moved while it was fetched")
    if int(size) > records.MOST_BYTES:
        raise Refusal("larger than the limit of 16 MB")
    reading = Git(root, "cat-file", "blob", blob).wait()
    if reading.code:
        raise Refusal(f"git could not read it: {reading.complaint()}; mend that and try again")
    return reading.output


def _amended_fields(amendment: Published) -> dict[str, Any]:
    kind, fields = amendment["of"], amendment["fields"]
    expected = {name for part in amendment["versions"] for name in PARTS[kind][part].fields}
    if kind == "task":
        expected.update(TAKINGS)
    if fields.keys() != expected:
        raise Refusal("its fields are not those that its versions name")
    return {name: msgspec.to_builtins(msgspec.convert(value, _types(kind)[name])) for name, value in fields.items()}


@functools.cache
def _types(kind: str) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(records.SHAPES[kind])}


def _upgrade(unversioned: list[Published], clone: str) -> None:
    """Format 1 had only tasks that their author had begun, and offered only a branch's newest handover."""
    replaced = set()
    for record in sorted(unversioned, key=lambda one: -one["created_at"]):
        if record["kind"] == "task":
            record.update(begun_at=record["created_at"], machine=clone, taken={clone: record["created_at"]})
        elif record["kind"] == "question" and record["answer"]:
            record["versions"] = {"answer": Version(1, 0, clone)}
        elif record["kind"] == "handover":
            if (record["branch"], record["derived"]) in replaced:
                record["settled"] = record["settled"] or "superseded"
            replaced.update([(record["branch"], record["derived"]), (record["branch"], True)])
