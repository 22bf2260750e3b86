"""Is the work inside its scope, is a question open, and do the rules' checks and the tests pass?"""

from collections.abc import Iterator
from typing import NamedTuple

from majordomus.checks.changed_files import Movement, movement_since
from majordomus.checks.rule_checks import RuleCheck, check_rules
from majordomus.errors import Refusal
from majordomus.git.checkout import find_checkout, way_to_end
from majordomus.notes import questions
from majordomus.notes.questions import Question
from majordomus.runs import runner, snapshots
from majordomus.runs.records import Run
from majordomus.runs.snapshots import Snapshot
from majordomus.tasks import records as tasks
from majordomus.tasks.changes import Changes, changes_of
from majordomus.tasks.plan import Plan, Prerequisite
from majordomus.tasks.records import Task
from majordomus.workspace import Workspace


class Judgement(NamedTuple):
    task: Task | None
    scope: list[str]
    changes: Changes
    blocking: list[Question]
    other_questions: list[Question]  # Other tasks' and machines', which are only reported.
    rules: list[RuleCheck]
    unclaimed_rules: list[RuleCheck]  # On files that may not be the task's.
    unfinished: tuple[Prerequisite, ...] = ()
    proofs: tuple[tuple[str, str], ...] = ()  # Each guarantee that it names, with its verdict.
    verifications: tuple[Run, ...] = ()
    movement: Movement = Movement()


def judge(space: Workspace, task: Task | None, author: str) -> Judgement:
    changes = changes_of(space, task)
    rules, unclaimed = (list(check_rules(space, paths, author)) for paths in (changes.own, changes.unclaimed))
    return Judgement(task, tasks.scope_of(space.db, task), changes, *_open_questions(space, task), rules, unclaimed)


def judge_completion(plan: Plan, task: Task, author: str) -> Judgement:
    space = plan.space
    if task.begun_at and task.worktree != space.root:
        place = f"on machine {task.machine}" if task.machine else f"in {task.worktree}"
        remedy = f"finish it there, or bring it here with `majordomus announce --task {task.id}`"
        raise Refusal(f"task {task.id} was worked on {place}; {remedy}")
    if operation := space.checkout.operation():  # The files are then neither the old ones nor the new.
        raise Refusal(f"a {operation} is under way here; {way_to_end(operation)} first")
    space.db.require_writable()  # Say so before the tests have run, not after.
    if unfinished := _unfinished(plan, task):
        return judge(space, task, author)._replace(unfinished=unfinished, proofs=_proofs(space, task))
    before = snapshots.take(space.root)
    judgement = judge(space, task, author)
    judgement = judgement._replace(verifications=tuple(_verify(space, author)))
    if not (judgement.verifications or judgement.rules or judgement.unclaimed_rules):
        return judgement._replace(proofs=_proofs(space, task))
    return _judge_again(space.at(find_checkout(space.root)), task, judgement, before)


def _verify(space: Workspace, author: str) -> Iterator[Run]:
    for name in space.settings.verification:
        yield (run := runner.run(space, name, space.settings.commands[name], purpose="finish", author=author))
        if run.state == "cancelled":
            return


def _judge_again(space: Workspace, task: Task, judgement: Judgement, before: Snapshot) -> Judgement:
    """Tests take minutes, in which files, claims, questions and the plan may all change."""
    changes = changes_of(space, task)
    has_passed = all(run.state == "passed" for run in judgement.verifications)
    movement = movement_since(space, before, task.id, has_passed=has_passed)
    not_judged = movement.litter | movement.by_the_tests
    blocking, others = _open_questions(space, task)
    return judgement._replace(
        scope=tasks.scope_of(space.db, task),
        changes=changes._replace(
            own=changes.own - movement.litter,
            outside=changes.outside - not_judged,
            unclaimed=changes.unclaimed - not_judged,
        ),
        blocking=blocking,
        other_questions=others,
        unfinished=_unfinished(Plan(space), task),
        proofs=_proofs(space, task),
        movement=movement,
    )


def _unfinished(plan: Plan, task: Task) -> tuple[Prerequisite, ...]:
    return tuple(one for one in plan.prerequisites(task) if one.is_child and one.task and not one.task.is_closed)


def _open_questions(space: Workspace, task: Task | None) -> tuple[list[Question], list[Question]]:
    """Those that stand in the task's way, and the others nearby."""
    asked = [one for one in questions.unanswered(space.db) if _is_near(space, one, task)]
    blocking = [one for one in asked if task and questions.stands_before(space, one, task.id)]
    return blocking, [one for one in asked if one not in blocking]


def _is_near(space: Workspace, question: Question, task: Task | None) -> bool:
    return (task is not None and question.task_id == task.id) or space.branches.is_here(question.mark)


def _proofs(space: Workspace, task: Task) -> tuple[tuple[str, str], ...]:
    if not task.proves:
        return ()
    from majordomus.runs.evidence import verdicts  # Loaded late: only a task with guarantees needs it.

    found = {proof.promise.id: proof.verdict for proof in verdicts(space)}
    return tuple((name, found.get(name, "unknown")) for name in task.proves)
