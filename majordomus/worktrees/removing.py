"""Removing checkouts without losing work. Their branches stay."""

import os
from typing import Literal, NamedTuple

from majordomus.errors import Refusal
from majordomus.files import relative_inside
from majordomus.git.command import Git
from majordomus.git.worktrees import Worktree, list_worktrees
from majordomus.tasks.landings import Landings
from majordomus.tasks.reserving import end_reservations
from majordomus.workspace import Workspace
from majordomus.worktrees import places
from majordomus.worktrees.safety import Safety, activity_in, safety
from majordomus.worktrees.survey import Survey, survey


class Removal(NamedTuple):
    """`safety` says why it stays or, once it is removed, what `force` let go."""

    path: str
    safety: Safety
    is_removed: bool


class Pruned(NamedTuple):
    """A landed worktree. Without `kept_because` it is removed, or on a dry run would be."""

    survey: Survey
    kept_because: Literal["own", "task", "unsafe"] | None


def remove(space: Workspace, name: str, *, force: bool) -> Removal:
    every = list_worktrees(space.checkout)
    worktree = places.named(every, name)
    Landings(space).record_all()  # Some landings show only in the reflog that goes with the worktree.
    return _remove(space, worktree, every, force=force)


def prunable(space: Workspace, callers_folders: list[str]) -> list[Pruned]:
    def decide(one: Survey) -> Pruned:
        if any(relative_inside(folder, one.worktree.path) for folder in callers_folders):
            return Pruned(one, "own")
        if not one.safety.is_safe:
            return Pruned(one, "unsafe")
        return Pruned(one, "task" if one.tasks else None)

    return [decide(one) for one in survey(space, only_landed=True)]


def prune(space: Workspace, callers_folders: list[str]) -> list[Pruned]:
    Landings(space).record_all()
    return [one if one.kept_because else _prune(space, one.survey) for one in prunable(space, callers_folders)]


def _prune(space: Workspace, seen: Survey) -> Pruned:
    """Remove one worktree, after judging it again with no cache: removing the others took time."""
    try:
        if seen.worktree not in (every := list_worktrees(space.checkout)):
            raise Refusal("it has changed meanwhile; try again")
        removal = _remove(space, seen.worktree, every, force=False)
    except Refusal as refusal:
        removal = Removal(seen.worktree.path, Safety(str(refusal), None), is_removed=False)
    return Pruned(seen._replace(safety=removal.safety), None if removal.is_removed else "unsafe")


def _remove(space: Workspace, worktree: Worktree, every: list[Worktree], *, force: bool) -> Removal:
    verdict = safety(worktree, every, activity_in(space))
    if verdict.obstacle or (verdict.losses and not force):
        return Removal(worktree.path, verdict, is_removed=False)
    # Git's own check is no help here: it passes ignored files, and refuses any submodule.
    Git(space.checkout.common_dir, "worktree", "remove", "--force", "--", worktree.path).text(600)
    end_reservations(space.db, worktree.path)
    folder, home = os.path.dirname(worktree.path), places.home(every[0])
    while relative_inside(folder, home) and os.path.isdir(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
    return Removal(worktree.path, verdict, is_removed=True)
