"""Is the work inside its scope, is a question open, and do the rules' checks and the tests pass?"""

from typing import NamedTuple

from majordomus.checks.rule_checks import RuleCheck, check_rules
from majordomus.errors import Refusal
from majordomus.git.checkout import way_to_end
from majordomus.notes import questions
from majordomus.notes.questions import Question
from majordomus.runs.runner import run_command
from majordomus.tasks import records as tasks
from majordomus.tasks.changes import Changes, changes_of
from majordomus.tasks.plan import Plan, Prerequisite
from majordomus.tasks.records import Task
from majordomus.workspace import Workspace


class Verification(NamedTuple):
    name: str
    command: str
    exit_code: int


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
    verifications: tuple[Verification, ...] = ()


def judge(space: Workspace, task: Task | None) -> Judgement:
    changes = changes_of(space, task)
    asked = [one for one in questions.unanswered(space.db) if _is_near(space, one, task)]
    blocking = [one for one in asked if task and questions.stands_before(space, one, task.id)]
    others = [one for one in asked if one not in blocking]
    rules, unclaimed = (list(check_rules(space.root, paths)) for paths in (changes.own, changes.unclaimed))
    return Judgement(task, tasks.scope_of(space.db, task), changes, blocking, others, rules, unclaimed)


def judge_completion(plan: Plan, task: Task) -> Judgement:
    space = plan.space
    if task.begun_at and task.worktree != space.root:
        place = f"on machine {task.machine}" if task.machine else f"in {task.worktree}"
        remedy = f"finish it there, or bring it here with `majordomus announce --task {task.id}`"
        raise Refusal(f"task {task.id} was worked on {place}; {remedy}")
    if operation := space.checkout.operation():  # The files are then neither the old ones nor the new.
        raise Refusal(f"a {operation} is under way here; {way_to_end(operation)} first")
    space.db.require_writable()  # Say so before the tests have run, not after.
    unfinished = tuple(one for one in plan.prerequisites(task) if one.is_child and one.task and not one.task.is_closed)
    judgement = judge(space, task)._replace(unfinished=unfinished, proofs=_proofs(space, task))
    if unfinished:
        return judgement
    commands = {name: space.settings.commands[name] for name in space.settings.verification}
    ran = tuple(Verification(name, command, run_command(space.root, command)) for name, command in commands.items())
    return judgement._replace(verifications=ran)


def _is_near(space: Workspace, question: Question, task: Task | None) -> bool:
    return (task is not None and question.task_id == task.id) or space.branches.is_here(question.mark)


def _proofs(space: Workspace, task: Task) -> tuple[tuple[str, str], ...]:
    if not task.proves:
        return ()
    from majordomus.runs.evidence import verdicts  # The evidence, which only a goal needs.

    found = {proof.promise.id: proof.verdict for proof in verdicts(space)}
    return tuple((name, found.get(name, "unknown")) for name in task.proves)
