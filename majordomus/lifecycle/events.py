"""What each of a session's events does.

With no server, a hook waits for every import. So each event loads its own subsystem: briefing, judging or closing.
"""

import time
from typing import TYPE_CHECKING

from majordomus.files import signature
from majordomus.git.checkout import checkout_at
from majordomus.git.label import movement_text
from majordomus.lifecycle import subagent_events, tool_events, turn_events
from majordomus.lifecycle.hook import Hook
from majordomus.messages import notices
from majordomus.messages.notices import Notice
from majordomus.providers.events import Reply
from majordomus.sessions import edits, first_briefing, receipts
from majordomus.sessions import records as sessions
from majordomus.sessions.edits import EditedFile
from majordomus.sessions.records import Session
from majordomus.workspace import Workspace

if TYPE_CHECKING:
    from majordomus.overlap.edit_guard import Verdict

_ONLY_THE_SESSIONS = ("start", "prompt", "compact", "end")


def handle(hook: Hook) -> Reply:
    hook = subagent_events.attributed(hook)
    if hook.event.subagent and hook.event.kind in _ONLY_THE_SESSIONS:
        return Reply()
    tool_events.before_any_event(hook)
    return _HANDLERS[hook.event.kind](hook)


def _start(hook: Hook) -> Reply:
    """Where the provider does not wait for this hook, the briefing is left for the first prompt."""
    from majordomus.lifecycle.instructions import owe_instructions
    from majordomus.lifecycle.starting import brief, mark_delivered

    session, text = brief(hook.space, hook.attach, hook.agent.manners.context_limit)
    owe_instructions(hook, session)
    if hook.agent.manners.waits_for_start:
        with hook.space.db as db:
            mark_delivered(hook.space, session, text)
            return receipts.earlier_reply(db, hook.call_id) or hook.told(session, text)
    if hook.event.is_resumed:
        _owe_briefing(hook.space, session)
    return Reply()


def _prompt(hook: Hook) -> Reply:
    from majordomus.lifecycle.instructions import owe_instructions
    from majordomus.lifecycle.starting import brief, mark_delivered, mark_told

    space, session = hook.space, hook.arrived()
    briefing = first_briefing.text_of(space, session) if session.owed_briefing == "first" and session.briefed else None
    moved = _movement(space, session) if briefing or not session.owed_briefing else ""
    if session.owed_briefing and not briefing:
        _, briefing = brief(space, hook.attach, hook.agent.manners.context_limit)
    if briefing:
        owe_instructions(hook, session)
    with space.db as db:
        if earlier := receipts.earlier_reply(db, hook.call_id):
            return earlier
        session = hook.seen()
        if briefing:
            mark_delivered(space, session, briefing)
        else:
            mark_told(space, session)
        return hook.told(session, briefing, moved)


def _edit(hook: Hook) -> Reply:
    from majordomus.overlap.edit_guard import judge_edits
    from majordomus.views.edit_note import edit_note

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


def _edited(hook: Hook) -> Reply:
    if not hook.known():
        return Reply()
    with hook.space.db as db:
        return receipts.earlier_reply(db, hook.call_id) or hook.told(hook.seen())


def _compact(hook: Hook) -> Reply:
    from majordomus.lifecycle import closing
    from majordomus.lifecycle.instructions import owe_instructions

    if hook.known() and hook.arrived():
        closing.before_compaction(hook.space, session := hook.seen(), hook.call_id)
        owe_instructions(hook, session, again=True)
        if not hook.agent.manners.starts_again_after_compaction:
            _owe_briefing(hook.space, session)
    return Reply()


def _end(hook: Hook) -> Reply:
    from majordomus.lifecycle import closing
    from majordomus.lifecycle.pruning import prune

    if (session := hook.known()) and not session.ended_at:
        closing.close(hook.space, session, "ended", {})
        prune(hook.space)
    return Reply()


_HANDLERS = {
    "start": _start,
    "prompt": _prompt,
    "edit": _edit,
    "edited": _edited,
    "tool": tool_events.before_tool,
    "tool_done": tool_events.after_tool,
    "dialog": turn_events.at_dialog,
    "turn_end": turn_events.at_turn_end,
    "subagent": subagent_events.at_subagent_start,
    "subagent_done": subagent_events.at_subagent_end,
    "compact": _compact,
    "end": _end,
}


def _owe_briefing(space: Workspace, session: Session) -> None:
    sessions.change(space.db, session, session._replace(owed_briefing="again"))


def _movement(space: Workspace, session: Session) -> str:
    was = session.branch, session.head
    return "" if was == space.checkout.position() else f"majordomus: {movement_text(space.checkout, *was)}."


def _record(space: Workspace, session: Session, verdict: "Verdict") -> None:
    if not verdict.denies:
        for worktree, path in verdict.files:
            checkout = space.checkout if worktree == space.root else checkout_at(worktree)
            before, head = signature(f"{worktree}/{path}"), checkout.head if checkout else ""
            edits.record(space.db, EditedFile(session.id, worktree, path, before, time.time(), head, verdict.subagent))
    if verdict.files:
        paths = [file.path for file in verdict.files]
        edits.emit_event(space.db, session.name, paths, has_overlap=verdict.has_overlap)
