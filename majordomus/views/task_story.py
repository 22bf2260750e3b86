"""All that has happened to one task, for its page."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from majordomus.messages import inbox
from majordomus.notes import handovers, questions
from majordomus.notes.authored import A_PERSON
from majordomus.owed.branch_places import Places
from majordomus.runs import records as runs
from majordomus.runs.records import Run
from majordomus.sessions.records import Session
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.commits import commits_of
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task
from majordomus.tasks.stints import Stint
from majordomus.views.as_json import question_json
from majordomus.views.message_json import message_json
from majordomus.views.placed_handovers import placed_json
from majordomus.views.run_json import run_json
from majordomus.views.task_json import task_json
from majordomus.workspace import age

_FIRST_SHOWN, _HANDOVERS_FIRST_SHOWN = 20, 3


class Part(NamedTuple):
    """The first of a list, and the length of the whole."""

    shown: list[Any]
    total: int


def task_story(plan: Plan, task: Task, *, whole: bool) -> dict[str, Any]:
    """Events come the latest first. Unless `whole`, only the start of each long list is given."""
    space, db = plan.space, plan.space.db
    sessions = {one.id: one for one in stints.sessions_of(db, task)}
    turns = sorted(stints.of_task(db, task), key=lambda one: -one.taken_at)
    needed = plan.prerequisites(task)
    plan.landings.look_for(one.task for one in needed if one.task and one.task.outcome == "completed")
    asked = sorted(questions.of_task(db, task.id), key=lambda one: (bool(one.answered_at), -one.created_at))
    left = sorted(handovers.of_task(db, task.id), key=lambda one: -one.created_at)
    messages = [
        one
        for one in inbox.for_task_or_sessions(db, task.id, sessions)
        if one.task_id or any(turn.session_id == one.session_id and turn.includes(one.created_at) for turn in turns)
    ]
    ran = [one for one in runs.kept(db) if _is_its_run(one, task, turns, sessions)] if task.begun_at else []
    places = Places(space)
    goal = plan.task(task.parent) if task.parent else None

    def part(found: list[Any], word: Callable[[Any], object], most: int = _FIRST_SHOWN) -> Part:
        return Part([word(one) for one in (found if whole else found[:most])], len(found))

    def line(other: Task) -> dict[str, Any]:
        return {"id": other.id, "intent": other.intent, "state": plan.state(other)}

    return {
        "task": task_json(plan, task),
        "added_seconds_ago": age(task.created_at),
        "goal": part([goal] if goal else [], line),
        "after": part([one.task for one in needed if one.task and not one.is_child], line),
        "children": part(tasks.children_of(db, task), line),
        "followers": part(tasks.all_following(db, task), line),
        "sessions": part(turns, lambda one: _stint_json(plan, one, sessions[one.session_id])),
        "handovers": part(
            left, lambda one: (placed_json(space, places, one), places.of(one.mark)), _HANDOVERS_FIRST_SHOWN
        ),
        "questions": part(asked, lambda one: question_json(db, one)),
        "messages": part(messages, lambda one: message_json(db, one)),
        "commits": part(commits_of(space.branches, task), lambda one: (one.hash, one.title, age(one.made_at))),
        "runs": part(ran, run_json),
    }


def _stint_json(plan: Plan, stint: Stint, session: Session) -> dict[str, Any]:
    return {
        "id": session.id,
        "name": session.name,
        "outcome": stint.outcome,
        "state": plan.attendances.roster.departure(session) or "attached",
        "seconds_ago": age(stint.taken_at),
        "seconds": max(0, (stint.ended_at or session.seen_at) - stint.taken_at),
    }


def _is_its_run(run: Run, task: Task, turns: list[Stint], sessions: dict[int, Session]) -> bool:
    """A run does not name its task. A person has no stint, and `land` comes after the last one."""
    if any(sessions[one.session_id].name == run.author and one.includes(run.started_at) for one in turns):
        return True
    if run.worktree != task.worktree or run.started_at < (task.begun_at or 0):
        return False
    if run.purpose == "land":
        return run.started_at < (task.landed_at or time.time())
    return run.author == A_PERSON and not (task.outcome and run.started_at > (task.finished_at or 0))
