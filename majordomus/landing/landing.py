"""One landing: merge the trunk into the task's branch, verify the result, and fast-forward the trunk."""

import time
from typing import NamedTuple

from majordomus.checks.rule_checks import check_rules
from majordomus.errors import Refusal
from majordomus.git.changes import differing
from majordomus.git.checkout import find_checkout
from majordomus.git.command import Git
from majordomus.landing import moves
from majordomus.landing.choosing import place_of
from majordomus.landing.journal import Attempt, Journal
from majordomus.layer.settings import load_settings
from majordomus.messages import inbox
from majordomus.notes.authored import author
from majordomus.runs import records as runs
from majordomus.runs.records import Run
from majordomus.runs.runner import run
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.tasks import stints
from majordomus.tasks.records import TASKS, Task
from majordomus.text import legible, listing
from majordomus.workspace import Workspace

_TRIES = 3  # Somebody may commit to the trunk while the tests run.


class Landing(NamedTuple):
    """It has landed unless it has `conflicts` or a `failure`."""

    attempt: Attempt
    passed: tuple[Run, ...] = ()
    reused: tuple[Run, ...] = ()
    conflicts: tuple[str, ...] = ()
    failure: Run | None = None


def land(space: Workspace, journal: Journal, session: Session | None, task: Task) -> Landing:
    for _ in range(_TRIES):
        there = place_of(space.at(find_checkout(space.root)), session, task)
        tips = there.branches.tips
        attempt = Attempt(there.root, *there.checkout.position(), tips.trunk, tips.local[tips.trunk])
        try:
            attempt = moves.merge_trunk(journal, attempt)
            moves.require_trunk_can_move(attempt)
            landing = _verified(space, attempt, author(session))
            if landing.failure or moves.advance_trunk(journal, journal.write(attempt._replace(is_verified=True))):
                return landing
        except moves.Conflict as conflict:
            return Landing(attempt, conflicts=tuple(conflict.paths))
        finally:
            moves.settle(journal, attempt)
    raise Refusal(f"the trunk moved during each of {_TRIES} tries, and nothing has changed; land it again")


def reopen(db: Database, task: Task, setback: str, news: str, by: Session | None) -> Task:
    """Open the task again, paused on its branch, and tell the sessions that had it."""
    opened = task._replace(outcome=None, finished_at=None, verified=False, work={}, attended_at=time.time())
    with db:
        owners = [one for one in stints.sessions_of(db, task) if not one.ended_at and not (by and by.id == one.id)]
        for session in owners:  # A later session reads the setback in the task itself.
            inbox.send_news(db, news, session_id=session.id)
        events.emit(db, "task.reopened", task=task.id)
        return TASKS.change(db, task, opened._replace(setback=setback))


def _verified(space: Workspace, attempt: Attempt, by: str) -> Landing:
    """Verify the merge, with the policy and the rules that the merge itself contains."""
    checkout = find_checkout(attempt.worktree)
    there = space.at(checkout)._replace(settings=load_settings(checkout))
    _require_unchanged(attempt, f"run `git merge {attempt.trunk}` and `git submodule update` there, and land again")
    tree, landing = Git(there.root, "rev-parse", f"{attempt.result}^{{tree}}").text(), Landing(attempt)
    for name in there.settings.verification:
        command = there.settings.commands[name]
        if earlier := runs.passed_on(there.db, command, tree, there.root):
            landing = landing._replace(reused=(*landing.reused, earlier))
        elif (ran := run(there, name, command, purpose="land", author=by)).state == "passed":
            landing = landing._replace(passed=(*landing.passed, ran))
        else:
            return landing._replace(failure=ran)
    if failure := _broken_rule(there, attempt, by):
        return landing._replace(failure=failure)
    _require_unchanged(attempt, "it changed while it was verified, so nothing has landed; commit or undo that")
    return landing


def _broken_rule(there: Workspace, attempt: Attempt, by: str) -> Run | None:
    changed = differing(there.root, attempt.trunk_tip, attempt.result).paths()
    checks = check_rules(there, changed, by)
    return next((one.failure for one in checks if one.failure and one.rule.is_blocking), None)


def _require_unchanged(attempt: Attempt, remedy: str) -> None:
    """Files that the tests leave lying about are no part of what lands."""
    listed = Git(attempt.worktree, "status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules=dirty")
    changed = [legible(entry[3:]) for entry in listed.paths()]
    if changed or find_checkout(attempt.worktree).head != attempt.result:
        raise Refusal(f"{listing(changed) or 'HEAD'} in {attempt.worktree} is not as the merge has it; {remedy}")
