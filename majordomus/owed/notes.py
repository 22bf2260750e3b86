"""The handovers and questions that belong here. Each is its task's and, with no task, its branch's."""

from collections.abc import Collection, Sequence

from majordomus.notes import handovers, questions
from majordomus.notes.handovers import Handover
from majordomus.notes.questions import Question
from majordomus.state.database import Database
from majordomus.tasks.records import TASKS, Task
from majordomus.workspace import Workspace

_MOST_TASKS = 20


def outcome_of(db: Database, handover: Handover) -> str | None:
    task = TASKS.by_id(db, handover.task_id) if handover.task_id else None
    return task.outcome if task else handover.settled


def is_settled(db: Database, handover: Handover) -> bool:
    return outcome_of(db, handover) in handovers.SETTLING


def handovers_of(db: Database, *tasks: Task) -> list[Handover]:
    """For each: the last one written and a takeover's, the newer first; then a plain derived one if newer still."""
    by_task: dict[int | None, list[Handover]] = {task.id: [] for task in tasks}
    for one in handovers.last_of_tasks(db, [task.id for task in tasks]):
        by_task[one.task_id].append(one)
    found: list[Handover] = []
    for last in by_task.values():
        full = [one for one in last if not one.is_plain_derived]
        since = full[0].created_at if full else -1
        found += [*full, *(one for one in last if one.is_plain_derived and one.created_at > since)]
    return found


def loose_handovers(space: Workspace, dirty: Collection[str] | None) -> list[Handover]:
    """This branch's handovers with no task that still count."""
    return still_counting(space, handovers.loose(space), dirty)


def still_counting(space: Workspace, found: list[Handover], dirty: Collection[str] | None) -> list[Handover]:
    """A plain derived handover counts only if it is the newest, or its work is still uncommitted."""
    derived = [one for one in found if one.is_plain_derived]
    newest = handovers.newest_here(space) if derived else None
    derived = [one for one in derived if one == newest or has_loose_ends(space, one, dirty or ())]
    return [*(one for one in found if not one.is_plain_derived), *derived]


def has_loose_ends(space: Workspace, derived: Handover, dirty: Collection[str]) -> bool:
    """Whether files that a derived handover lists are still uncommitted in this checkout."""
    return derived.worktree == space.root and not set(derived.changed_files).isdisjoint(dirty)


def offered(space: Workspace, own: Task | None, begun_here: Sequence[Task], loose: list[Handover]) -> list[Handover]:
    """The handovers of one's own task; else all that are owed on this branch; else the last, settled one."""
    if own and (found := handovers_of(space.db, own)):
        return found
    of_tasks = [] if own else handovers_of(space.db, *begun_here[:_MOST_TASKS])
    if found := [*of_tasks, *loose]:
        return sorted(found, key=lambda one: one.is_plain_derived)
    newest = handovers.newest_here(space)
    return [newest] if newest and is_settled(space.db, newest) else []


def questions_here(space: Workspace, asked: list[Question], own: Task | None) -> list[Question]:
    def belongs_here(question: Question) -> bool:
        task = TASKS.by_id(space.db, question.task_id) if question.task_id else None
        if not task:
            return space.branches.is_here(question.mark)
        return task == own or (task.outcome != "abandoned" and space.branches.is_here(task.mark))

    return list(filter(belongs_here, asked))


def open_questions(space: Workspace, own: Task | None) -> list[Question]:
    return questions_here(space, questions.unanswered(space.db), own)
