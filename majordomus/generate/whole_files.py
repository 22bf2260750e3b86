"""Planning a file that is wholly ours."""

import re

from majordomus.generate.artifacts import MARKER, File
from majordomus.generate.edit import Change, Conflict
from majordomus.generate.record import Record, fingerprint, loose_digest
from majordomus.layer.paths import LAYER


def plan_file(path: str, before: bytes | None, wanted: File | None, record: Record) -> Change:
    known = [line[2] for line in record.about(path, "file")]
    content = wanted.content if wanted else None
    change = Change(path, before, content, executable=bool(wanted and wanted.executable))
    if before is not None and content is not None:
        same = before.replace(b"\r\n", b"\n") == content.replace(b"\r\n", b"\n")
        if same or known == [fingerprint(before, content)]:
            change.after = before
        elif b"\r\n" in before and b"\r" not in content and path.endswith((".md", ".mdc", ".toml", ".json")):
            change.after = content.replace(b"\n", b"\r\n")
        if same and not known and MARKER.encode() not in content:
            return change  # The user's own file says the same, and stays theirs.
    if content is not None:
        change.lines = [
            ("file", path, fingerprint(change.after or b"", content)),
            *record.about(path, "adopted"),
        ]
    if before is None or change.after is before or any(one.startswith(loose_digest(before)) for one in known):
        return change
    if wanted and not known:
        remedy = "rename one, or run `majordomus import`"
        change.conflict = Conflict(f"{path}: your own file, and {wanted.source} would generate it too; {remedy}")
    elif content is None or loose_digest(content) != loose_digest(before):
        change.hand_edit(wanted.source if wanted else f"{LAYER}/repo/", before, content or b"")
    return change


def give_back(path: str, before: bytes | None, wanted: File | None, record: Record) -> Change:
    """On `remove`, an imported file stays, with its content and without our marker."""
    change = Change(path, before, before)
    if before is None:
        return change
    change.lines = record.about(path, "file", "adopted")
    if MARKER.encode() in before:
        untouched = any(line[2].startswith(loose_digest(before)) for line in record.about(path, "file"))
        unmarked = re.sub(rb"(?m)^(<!--|#) %s.*\n(\r?\n)?" % MARKER.encode(), b"", before, count=1)
        change.after = wanted.alone if wanted and wanted.alone and untouched else unmarked
        if untouched:
            change.lines = [("file", path, fingerprint(change.after, b"")), *record.about(path, "adopted")]
    return change
