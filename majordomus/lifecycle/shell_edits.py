"""Adding the files that commands have changed to their sessions' edits, and leaving each session its note."""

import time
from collections.abc import Iterable
from contextlib import suppress

from majordomus.errors import OutOfTime, Refusal
from majordomus.files import MEGABYTE, read_bytes
from majordomus.generate.digests import recognises
from majordomus.git.checkout import checkout_at
from majordomus.layer.markers import find_block
from majordomus.layer.paths import RECORD
from majordomus.messages import notices
from majordomus.messages.notices import Notice
from majordomus.on_behalf import callers_deadline, callers_variables, on_behalf_of
from majordomus.overlap.edit_guard import Verdict, judge_edits
from majordomus.providers.events import Edit
from majordomus.sessions import edits, shell_changes, tool_calls
from majordomus.sessions import records as sessions
from majordomus.sessions.edits import EditedFile
from majordomus.sessions.records import Session
from majordomus.views.shell_note import shell_note
from majordomus.workspace import Workspace

_MOST_JUDGED = 100


def count_shell_edits(space: Workspace, worktrees: Iterable[str], seconds: float) -> list[Exception]:
    """Record the files that commands changed. Returns the failures; those checkouts are tried again later."""
    failures: list[Exception] = []
    callers_end = callers_deadline()
    with on_behalf_of(callers_variables(), min(callers_end, time.monotonic() + seconds)):
        for root in sorted(worktrees, key=lambda root: root != space.root):
            try:
                _count_in(space, root)
            except (Refusal, OSError) as failure:
                failures.append(failure)
            except OutOfTime:
                if time.monotonic() >= callers_end:
                    raise
                return [*failures, Refusal(f"{root}: git gave no answer within {seconds:g} s; try `git status` there")]
    return failures


def _count_in(space: Workspace, root: str) -> None:
    db, checkout = space.db, checkout_at(root)
    if not (calls := [call for call in tool_calls.awaiting_look(db) if call.worktree == root]):
        return
    if not checkout or checkout.common_dir != space.checkout.common_dir:
        with db:
            tool_calls.mark_looked_at(db, calls)
            shell_changes.forget(db, root)
        return
    there = space.at(checkout)
    changes, look = shell_changes.find_changes(db, checkout, min(call.started_at for call in calls))
    judged = []
    for session in sessions.by_ids(db, {change.session_id for change in changes}):
        of_session = [change for change in changes if change.session_id == session.id]
        for subagent in {change.subagent for change in of_session}:
            own = [change for change in of_session if change.subagent == subagent]
            judged.append((session, own, _judge(there, session, own)))
    with db:
        for session, own, verdict in judged:
            _record(there, session, own, verdict)
        shell_changes.remember(db, root, look)
        tool_calls.mark_looked_at(db, calls)
        tool_calls.prune(db)


def _judge(space: Workspace, session: Session, changes: list[EditedFile]) -> Verdict:
    """Judge the changed files up to a limit, starting with those that a peer has edited."""
    peers = [peer.id for peer in sessions.unclosed(space.db) if peer.id != session.id]
    theirs = {edit.path for edit in edits.of_sessions(space.db, peers)}
    paths = sorted((change.path for change in changes), key=lambda path: path not in theirs)
    subagent = changes[0].subagent
    verdict = judge_edits(space, session, [_as_edit(f"{space.root}/{path}") for path in paths[:_MOST_JUDGED]], subagent)
    if RECORD in paths:  # It ran `generate`, which is the right way to change those files.
        return verdict._replace(concerns=[one for one in verdict.concerns if not one.kind.startswith("generated")])
    return verdict


def _as_edit(path: str) -> Edit:
    """A generated block that no longer fits its digest has been overwritten."""
    with suppress(Refusal, OSError):
        block = find_block((read_bytes(path, MEGABYTE) or b"").decode(errors="replace"), path)
        if block and not recognises(block.digest, path, block.body.encode()):
            return Edit(path, content="")
    return Edit(path)


def _record(space: Workspace, session: Session, changes: list[EditedFile], verdict: Verdict) -> None:
    """Store the changes and their notices, skipping those that another process has stored meanwhile."""
    db = space.db
    known = {(edit.worktree, edit.path): edit.edited_at for edit in edits.of_sessions(db, [session.id])}
    if not (changes := [one for one in changes if one.edited_at > known.get((one.worktree, one.path), 0)]):
        return
    for change in changes:
        edits.record(db, change)
    # A subagent may be over by now, so its session is told. Only the first subject counts as told,
    # so that an edit tool is still held back once.
    concerns = [one for one in verdict.concerns if not notices.was_given(db, session.id, one.subjects[0])]
    untold = verdict._replace(concerns=concerns, subagent="")
    note = shell_note(space, untold)
    for concern in concerns:
        notices.give(db, Notice(session.id, concern.subjects[0], note))
    edits.emit_event(db, session.name, [change.path for change in changes], has_overlap=untold.has_overlap)
