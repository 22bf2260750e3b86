"""Is the work inside its scope, is a question open, and do the rules' checks and the tests pass?"""

from typing import NamedTuple

from majordomus.checks.rule_checks import RuleCheck, check_rules
from majordomus.tasks.changes import changed_files, outside_scope
from majordomus.errors import Refusal
from majordomus.git.checkout import way_to_end
from majordomus.notes import questions
from majordomus.notes.questions import Question
from majordomus.runs.runner import run_command
from majordomus.tasks import records as tasks
from majordomus.tasks.records import Task
from majordomus.workspace import Workspace


class Verification(NamedTuple):
    name: str
    command: str
    exit_code: int


class Judgement(NamedTuple):
    task: Task | None
    scope: list[str]
    outside: list[str]
    questions: list[Question]
    rules: list[RuleCheck]
    verifications: tuple[Verification, ...] = ()

    def waits_for(self, question: Question) -> bool:
        """Those of this task, or of no task, stand in its way. Other tasks' and machines' are only reported."""
        return self.task is not None and not question.origin and question.task_id in (None, self.task.id)


def judge(space: Workspace, task: Task | None) -> Judgement:
    changed = changed_files(space, task)
    asked = [
        question
        for question in questions.unanswered(space.db)
        if question.branch == space.checkout.branch or (task and question.task_id == task.id)
    ]
    outside = outside_scope(space, task, changed) if task else []
    return Judgement(task, tasks.scope_of(space.db, task), outside, asked, list(check_rules(space.root, changed)))


def judge_completion(space: Workspace, task: Task) -> Judgement:
    if task.worktree != space.root:
        remedy = f"finish it there, or bring it here with `majordomus announce --task {task.id}`"
        raise Refusal(f"task {task.id} was worked on in {task.worktree}; {remedy}")
    if operation := space.checkout.operation():  # The files are then neither the old ones nor the new.
        raise Refusal(f"a {operation} is under way here; {way_to_end(operation)} first")
    space.db.require_writable()  # Say so before the tests have run, not after.
    judgement = judge(space, task)
    commands = {name: space.settings.commands[name] for name in space.settings.verification}
    ran = tuple(Verification(name, command, run_command(space.root, command)) for name, command in commands.items())
    return judgement._replace(verifications=ran)
