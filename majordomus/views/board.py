"""The board: every session of the repository, as the others see it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from majordomus.git.checkout import checkout_at
from majordomus.messages import inbox
from majordomus.notes import handovers, questions
from majordomus.notes.authored import A_PERSON
from majordomus.notes.questions import Question
from majordomus.overlap.holders import Holders
from majordomus.overlap.left_behind import collisions_left_behind
from majordomus.overlap.open_edits import open_edits
from majordomus.overlap.pairs import MOST_OVERLAPS, find_overlaps
from majordomus.providers.events import Status
from majordomus.sessions import edits, status
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.plan import Plan
from majordomus.views import json_types
from majordomus.views.as_json import question_json
from majordomus.views.message_json import message_json
from majordomus.views.overlap_text import overlaps_of
from majordomus.views.task_json import task_json
from majordomus.workspace import Workspace, age

_DETACHED_SHOWN_FOR = 3600
_MOST_DETACHED = 100
_DELIVERED_SHOWN_FOR = 600
_MOST_MESSAGES = 30


def board(space: Workspace, reader: Session | None) -> json_types.Board:
    holders = Holders(space)
    plan = Plan(space, attendances=holders.attendances)
    still_open = list(open_edits(space, holders.edits()))
    edited: dict[int, set[str]] = defaultdict(set)
    for edit in still_open:
        if edit.holder.session:
            edited[edit.holder.session.id].add(edit.path)
    detached = sessions.closed_since(space.db, time.time() - _DETACHED_SHOWN_FOR, _MOST_DETACHED)
    listed = [*holders.roster.unclosed, *detached]
    unanswered = questions.unanswered(space.db)
    peers = [peer_json(space, holders.roster, one, reader, sorted(edited[one.id]), unanswered) for one in listed]
    shown = {question["id"] for peer in peers if peer["attached"] for question in peer["questions"]}
    pairs = find_overlaps(space, [*holders.claims(), *still_open])
    return {
        "peers": sorted(peers, key=_urgency),
        "other_questions": [question_json(space.db, one) for one in unanswered if one.id not in shown],
        "messages": [message_json(space.db, one) for one in _own_messages(space, reader, listed)],
        "tasks": [task_json(plan, task) for task in holders.attendances.unattended()],
        "overlaps": overlaps_of(space, collisions_left_behind(space, still_open) + pairs),
        "overlaps_are": _how_complete(space, len(pairs)),
    }


def peer_json(
    space: Workspace,
    roster: Roster,
    session: Session,
    reader: Session | None,
    edited: list[str] | None = None,
    unanswered: Sequence[Question] = (),
) -> json_types.Peer:
    """Without `edited`, it lists every file that the session has ever edited."""
    left, task = roster.departure(session), tasks.own_task(space.db, session)
    checkout = None if left else checkout_at(session.worktree)
    doing, since = (None, 0.0) if left else status.current(roster, session)
    asked = [one for one in unanswered if one.session_id == session.id]
    if asked and doing and doing.name == "idle":
        doing = Status("waiting", "question")
    is_stalled = doing and doing.name == "stalled" and not handovers.has_derived_since(space.db, session.id, since)
    last = None if task else next(reversed(stints.of_session(space.db, session.id)), None)
    if edited is None:
        edited = sorted({edit.path for edit in edits.of_sessions(space.db, [session.id])})
    return {
        "id": session.id,
        "name": session.name,
        "provider": session.provider,
        "session": session.session,
        "worktree": session.worktree,
        "branch": checkout.branch if checkout else session.branch,
        "attached": not left,
        "left": left,
        "status": doing.name if doing else None,
        "status_since": since if doing else None,
        "status_seconds": age(since) if doing else None,
        "waiting_for": doing.reason if doing and doing.name == "waiting" else None,
        "stalled_by": doing.reason if doing and doing.name == "stalled" else None,
        "needs_you": bool(doing and (asked or is_stalled or doing.name == "waiting") and not session.is_person),
        "questions": [question_json(space.db, one) for one in asked],
        "last_words": None,
        "finished": {"id": last.task_id, "intent": last.intent, "outcome": last.outcome} if last else None,
        "you": reader is not None and reader.id == session.id,
        "last_seen_seconds_ago": age(session.seen_at),
        "task": task.id if task else None,
        "intent": task.intent if task else None,
        "scope": tasks.scope_of(space.db, task),
        "edited": edited,
    }


def waits_on_its_question(peer: json_types.Peer) -> bool:
    """True if it waits for the answer to a recorded question, and not at a dialog of its own terminal."""
    return peer["waiting_for"] == "question" and bool(peer["questions"])


def _own_messages(space: Workspace, reader: Session | None, listed: list[Session]) -> list[inbox.Message]:
    """One that has not arrived leaves the board with its agent, unless its task is still open."""
    sender, on_the_board = reader.name if reader and not reader.is_person else A_PERSON, {one.id for one in listed}

    def is_current(message: inbox.Message) -> bool:
        task = tasks.TASKS.by_id(space.db, message.task_id) if message.task_id else None
        return bool(message.delivered_at or message.session_id in on_the_board or (task and not task.is_closed))

    sent = inbox.sent_by(space.db, sender, time.time() - _DELIVERED_SHOWN_FOR, _MOST_MESSAGES)
    return [one for one in sent if is_current(one)]


def _how_complete(space: Workspace, overlaps: int) -> Literal["whole", "cut", "not checked"]:
    if space.settings.on_overlap == "off":
        return "not checked"
    return "cut" if overlaps >= MOST_OVERLAPS else "whole"


def _urgency(peer: json_types.Peer) -> tuple[bool, float]:
    """Those who need a person come first, the longest wait at the top. The rest keep their places."""
    since = [peer["status_since"] or 0] if peer["status"] in ("waiting", "stalled") else []
    since += [time.time() - question["seconds_ago"] for question in peer["questions"]]
    return not peer["attached"], min(since) if peer["needs_you"] else float("inf")
