"""Planning a file that is wholly ours."""

from majordomus.generate.artifacts import MARKER, MARKER_LINE, File, is_marked
from majordomus.generate.digests import can_be_reformatted, fingerprint, is_made_from, meaning_digest
from majordomus.generate.merge.change import Change, Conflict
from majordomus.generate.merge.git_conflicts import has_conflict
from majordomus.generate.ownership import Ownership
from majordomus.layer.paths import LAYER, POLICY


def plan_file(path: str, before: bytes | None, wanted: File | None, ours: Ownership) -> Change:
    known = [line[2] for line in ours.about(path, "file")]
    if wanted is None:
        change = Change(path, before, None)
        if before is not None and not _is_untouched(path, before, known, ours):
            change.hand_edit(f"{LAYER}/repo/", before, b"")
        return change

    content = wanted.content
    change = Change(path, before, content, executable=wanted.executable, sources=(wanted.source,))
    if before is not None:
        is_same = before.replace(b"\r\n", b"\n") == content.replace(b"\r\n", b"\n")
        if is_same and not known and MARKER.encode() not in content:
            return Change(path, before, before)  # The user's own file says the same, and stays theirs.
        if is_same:
            change.after = before
        else:
            _replace(change, before, wanted, known, ours)
    # A formatter's work changes nothing in the record, so it leaves nothing for `generate` to do.
    stands = change.after == before and _is_current(known, content)
    digest = known[0] if stands else fingerprint(change.after or b"", content, path)
    ours.note_content(path, change.after or b"", digest)
    change.lines = [("file", path, digest), *ours.about(path, "adopted")]
    return change


def give_back(path: str, before: bytes | None, wanted: File | None, ours: Ownership) -> Change:
    """On `remove`, an imported file stays, with its content and without our marker."""
    change = Change(path, before, before)
    if before is None:
        return change
    change.lines = ours.about(path, "file", "adopted")
    if is_marked(before):
        is_untouched = _is_untouched(path, before, [line[2] for line in ours.about(path, "file")], ours)
        change.after = wanted.alone if wanted and wanted.alone and is_untouched else MARKER_LINE.sub(b"", before, 1)
        if is_untouched:
            ours.note_content(path, change.after, digest := fingerprint(change.after, b"", path))
            change.lines = [("file", path, digest), *ours.about(path, "adopted")]
    return change


def _replace(change: Change, before: bytes, wanted: File, known: list[str], ours: Ownership) -> None:
    """The file's bytes are not the wanted ones: leave it, write it anew, or refuse."""
    path, content = change.path, wanted.content
    if b"\r\n" in before and b"\r" not in content and can_be_reformatted(path):
        change.after = content.replace(b"\n", b"\r\n")
    source_is_unchanged = _is_current(known, content)
    if source_is_unchanged and ours.about(path, "adopted") and _is_untouched(path, before, known, ours):
        change.after = before  # An imported file keeps its bytes until its source changes.
    elif not known:
        remedy = "rename one, or run `majordomus import`"
        change.conflict = Conflict(f"{path}: your own file, and {wanted.source} would generate it too; {remedy}")
    elif meaning_digest(path, before) == meaning_digest(path, content):
        change.after = before if source_is_unchanged else change.after
    elif has_conflict(before.decode(errors="replace")):
        change.keeps_copy = True
    elif source_is_unchanged or not _is_untouched(path, before, known, ours):
        change.hand_edit(wanted.source, before, content)
        change.can_go_back = source_is_unchanged and wanted.source != POLICY and not wanted.is_placeholder


def _is_current(known: list[str], content: bytes) -> bool:
    return len(known) == 1 and is_made_from(known[0], content)


def _is_untouched(path: str, content: bytes, known: list[str], ours: Ownership) -> bool:
    return ours.is_untouched(path, content, known, is_marked=is_marked(content))
