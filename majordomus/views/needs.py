"""What needs a person, the longest wait first."""

import os
from typing import Any, Literal, NamedTuple

from majordomus.runs import records as runs
from majordomus.tasks.plan import Plan
from majordomus.views import json_types
from majordomus.views.board import waits_on_its_question
from majordomus.views.overlap_pairs import by_pair, is_collision
from majordomus.views.run_json import run_json
from majordomus.views.task_json import task_json
from majordomus.workspace import Workspace, age

_RECENT_RUNS, _FAILURE_SHOWN_FOR = 100, 86400


class Need(NamedTuple):
    kind: Literal["question", "dialog", "stalled", "collision", "run", "landing"]
    seconds: float
    subject: Any


def needs(space: Workspace, board: json_types.Board) -> list[Need]:
    peers = [peer for peer in board["peers"] if peer["attached"]]
    asked = [*board["other_questions"], *(question for peer in peers for question in peer["questions"])]
    found = [Need("question", question["seconds_ago"], question) for question in asked]
    for peer in (peer for peer in peers if peer["needs_you"]):
        if peer["status"] == "stalled":
            found.append(Need("stalled", peer["status_seconds"] or 0, peer))
        elif peer["status"] == "waiting" and not waits_on_its_question(peer):
            found.append(Need("dialog", peer["status_seconds"] or 0, peer))
    collisions = by_pair([one for one in board["overlaps"] if is_collision(one)])
    found += [Need("collision", pair.seconds, pair) for pair in collisions]
    found += _failed_runs(space, {peer["name"] for peer in peers if peer["status"] == "working"})
    return sorted(found + _ready_to_land(space), key=lambda need: -need.seconds)


def _failed_runs(space: Workspace, working: set[str]) -> list[Need]:
    """The last of each command in each checkout that still exists. An agent that is still at work sees to its own."""
    last = {(run.command, run.worktree): run for run in reversed(runs.latest(space.db, _RECENT_RUNS))}
    failed = (run for run in last.values() if run.state in ("failed", "lost") and run.author not in working)
    waits = ((age(run.ended_at or run.started_at), run) for run in failed if os.path.isdir(run.worktree))
    return [Need("run", seconds, run_json(run)) for seconds, run in waits if seconds < _FAILURE_SHOWN_FOR]


def _ready_to_land(space: Workspace) -> list[Need]:
    plan = Plan(space)
    waiting = plan.landings.not_yet_landed()
    return [Need("landing", age(task.finished_at or 0), task_json(plan, task)) for task in waiting]
