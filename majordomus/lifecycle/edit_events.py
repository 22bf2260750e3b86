"""What happens before and after a tool changes a file."""

import time

from majordomus.files import signature
from majordomus.git.checkout import checkout_at
from majordomus.lifecycle.hook import Hook
from majordomus.messages import notices
from majordomus.messages.notices import Notice
from majordomus.overlap.edit_guard import Verdict, judge_edits
from majordomus.providers.events import Reply
from majordomus.sessions import edits, receipts
from majordomus.sessions.edits import EditedFile
from majordomus.sessions.records import Session
from majordomus.views.edit_note import edit_note
from majordomus.workspace import Workspace


def before_edit(hook: Hook) -> Reply:
    space = hook.space
    verdict = judge_edits(space, hook.arrived(), hook.event.edits, hook.event.subagent)
    note = edit_note(space, verdict)
    must_wait = not (verdict.denies or hook.agent.manners.hears_before_edit)
    with space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session = hook.seen()
        for subject in (subject for concern in verdict.concerns for subject in concern.subjects):
            notices.give(
                db, Notice(session.id, notices.subject_for(verdict.subagent, subject), note if must_wait else None)
            )
        _record(space, session, verdict)
        text = note if verdict.denies else "" if must_wait else hook.take_text(session, note)
        return receipts.keep(db, hook.call_id, Reply(text, verdict.denies))


def after_edit(hook: Hook) -> Reply:
    if not hook.known():
        return Reply()
    with hook.space.db as db:
        return receipts.earlier_reply(db, hook.call_id) or hook.told(hook.seen())


def _record(space: Workspace, session: Session, verdict: Verdict) -> None:
    if not verdict.denies:
        for worktree, path in verdict.files:
            checkout = space.checkout if worktree == space.root else checkout_at(worktree)
            before, head = signature(f"{worktree}/{path}"), checkout.head if checkout else ""
            edits.record(space.db, EditedFile(session.id, worktree, path, before, time.time(), head, verdict.subagent))
    if verdict.files:
        paths = [file.path for file in verdict.files]
        edits.emit_event(space.db, session.name, paths, has_overlap=verdict.has_overlap)
