"""`takeover`: freeing a session's work, with a handover from its transcript."""

import re
import time
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.layer.prompts import find_prompt
from majordomus.layer.reader import Reader
from majordomus.lifecycle.closing import derived_handover
from majordomus.lifecycle.quotations import erase_quotations
from majordomus.messages import inbox
from majordomus.notes import handovers
from majordomus.notes.authored import A_PERSON
from majordomus.notes.handovers import HANDOVERS, Handover
from majordomus.providers import AGENTS
from majordomus.providers.outside import Recollection
from majordomus.sessions import baselines, edits
from majordomus.sessions import records as sessions
from majordomus.sessions.own_work import Work, work_of
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.records import TASKS, Task
from majordomus.views import takeover_text
from majordomus.workspace import Workspace

_TAKEN_OVER = "taken over"


class Takeover(NamedTuple):
    handover: Handover
    task: Task | None
    unread: str | None  # Why the transcript could not be used.


def take_over(space: Workspace, session: Session) -> Takeover:
    if session.is_person:
        raise Refusal(f"{session.name} is a person, not an agent; `majordomus task release ID` frees a task")
    recalled, unread = _recall(space, session)
    work = _all_work(space, session)
    snapshot = baselines.snapshot_of(session.worktree, work.dirty)
    with space.db as db:
        session = sessions.by_id(db, session.id) or session
        task = _task_of(db, session)
        if task:
            tasks.note_attendance(db, task.id, time.time())
        handover = derived_handover(space, session, task, work, "was taken over")
        handover = handovers.add(db, _with_its_words(db, handover, recalled, work))
        _free(db, session, task, handover)
        # The handover has these now. As that session's edits, they would hold the next agent back.
        edits.drop(db, session.id, session.worktree)
        if work.checkout and not session.ended_at:
            baselines.take(db, session.id, work.checkout, snapshot)
    return Takeover(handover, tasks.by_id(db, task.id) if task else None, unread)


def _recall(space: Workspace, session: Session) -> tuple[Recollection | None, str | None]:
    if not (session.transcript and session.provider in AGENTS):
        return None, "its hooks named none"
    try:
        recalled = AGENTS[session.provider].outside().recall(session.transcript)
    except OSError as error:
        return None, f"{session.transcript}: {error.strerror}"
    except Refusal as reason:
        return None, str(reason)
    if not (recalled.requests or recalled.todos or recalled.last_words):
        return None, f"{session.transcript}: it holds no conversation in a known format"
    phrases = _phrases_of_the_start_prompt(space)
    typed = [text for text in recalled.requests if sum(len(one) for one in phrases if one in text) <= len(text) / 2]
    return recalled._replace(requests=typed), None


def _phrases_of_the_start_prompt(space: Workspace) -> set[str]:
    """The fixed phrases of the session-start prompt, by which it is told from what the person really typed."""
    try:
        template = find_prompt(Reader(space.root), "session-start").page.body
    except Refusal:
        return set()
    return {phrase.strip() for phrase in re.split(r"\{[{%#].*?[}%#]\}|\n", template) if len(phrase.strip()) > 10}


def _all_work(space: Workspace, session: Session) -> Work:
    """All that the session changed, even before its last handover, compaction or end."""
    work = work_of(space, session, {}, is_present=not session.ended_at)
    edited = (edit.path for edit in edits.of_sessions(space.db, [session.id]) if edit.worktree == session.worktree)
    earlier = (path for one in handovers.of_session(space.db, session.id) if one.derived for path in one.changed_files)
    return work._replace(files=sorted({*work.files, *edited, *earlier}))


def _task_of(db: Database, session: Session) -> Task | None:
    """The session's task, or the one that an earlier takeover freed. Refuses if that has gone on without it."""
    if task := tasks.own_task(db, session):
        return task
    had = stints.of_session(db, session.id)
    if not had or had[-1].outcome != _TAKEN_OVER or not (task := TASKS.by_id(db, had[-1].task_id)) or task.is_closed:
        return None
    if task.outcome or any(one.taken_at > had[-1].taken_at for one in stints.of_task(db, task)):
        remedy = f"`majordomus task show {task.id}` says where it stands"
        raise Refusal(f"task {task.id} has gone on without {session.name}; {remedy}")
    return task


def _with_its_words(db: Database, plain: Handover, recalled: Recollection | None, work: Work) -> Handover:
    """Add the transcript's words. An earlier takeover's handover is replaced, and its requests are carried over."""
    if not recalled:
        return plain
    same_work = (
        handovers.of_task(db, plain.task_id) if plain.task_id else handovers.of_session(db, plain.session_id or 0)
    )
    inherited = []
    for earlier in (one for one in same_work if one.private and one.task_id == plain.task_id):
        inherited += takeover_text.requests_in(earlier.current_state)
        erase_quotations(db, "handover", earlier)  # So that there is one copy to forget.
        HANDOVERS.remove(db, earlier.id)
    requests = takeover_text.without_repeats(inherited, recalled.requests)
    return plain._replace(
        objective=plain.objective if plain.task_id else takeover_text.objective_without_a_task(plain.author),
        current_state=takeover_text.recalled_state(recalled._replace(requests=requests), work),
        next_action=takeover_text.NEXT_ACTION,
        private=True,
    )


def _free(db: Database, session: Session, task: Task | None, handover: Handover) -> None:
    news = takeover_text.news(task.id if task else None, handover.id)
    if task:
        stints.end_all(db, task, _TAKEN_OVER, news)
        events.emit(db, "claim.released", task=task.id, outcome="released", peer=A_PERSON)
    else:
        inbox.send_news(db, news, session_id=session.id)
