"""Whether a checkout can go. `worktree`, `remove` and `prune` all ask here."""

import os
import shlex
from typing import NamedTuple

from majordomus.errors import Refusal, describe
from majordomus.files import relative_inside
from majordomus.git.checkout import UNBORN, checkout_at
from majordomus.git.worktrees import Worktree
from majordomus.guard.deleting import Loss, commits_on_no_branch, losses
from majordomus.runs import records as runs
from majordomus.runs.records import Run
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.text import path_text
from majordomus.workspace import Workspace


class Safety(NamedTuple):
    """An `obstacle` stops even `--force`. `losses` is None where they are not known."""

    obstacle: str | None
    losses: list[Loss] | None

    @property
    def is_safe(self) -> bool:
        return not self.obstacle and not self.losses


class Activity(NamedTuple):
    attached: list[Session]
    running: list[Run]


def activity_in(space: Workspace) -> Activity:
    return Activity(Roster(space).attached, [run for run in runs.latest(space.db, 0) if run.state == "running"])


def safety(worktree: Worktree, every: list[Worktree], activity: Activity, *, is_plain: bool = False) -> Safety:
    """`every` starts with the main checkout. `is_plain` is as `losses` takes it."""
    main = every[0]
    if worktree == main:
        return Safety("the main checkout is never removed", None)
    obstacle = _obstacle(worktree, every, activity)
    try:
        if checkout := checkout_at(worktree.path):
            return Safety(obstacle, losses(checkout, main.path, is_plain=is_plain))
        return Safety(obstacle, [] if worktree.head == UNBORN else commits_on_no_branch(main.path, worktree.head))
    except Refusal as refusal:
        return Safety(obstacle or str(refusal), None)
    except OSError as error:
        return Safety(obstacle or f"it cannot be looked through: {describe(error)}", None)


def _obstacle(worktree: Worktree, every: list[Worktree], activity: Activity) -> str | None:
    if peers := [one for one in activity.attached if one.worktree == worktree.path]:
        remedy = "finish or release its task" if all(one.is_person for one in peers) else "quit that agent"
        return f"{', '.join(one.name for one in peers)} is attached there; {remedy} first"
    if run := next((one for one in activity.running if one.worktree == worktree.path), None):
        return f"run {run.id} is under way there; wait for it, or run `majordomus run cancel {run.id}`"
    if worktree.locked:
        return f"it is locked; run `git worktree unlock {shlex.quote(worktree.path)}` first"
    if inner := [one for one in every if one != worktree and relative_inside(one.path, worktree.path)]:
        return f"the worktree {path_text(inner[0].path)} lies inside it; remove that one first"
    if not worktree.exists and os.path.lexists(worktree.path):
        return "git no longer knows the folder as a worktree; run `git worktree repair` first"
    return None
