"""Which task is to land, from which checkout, and whether it may."""

import shlex

from majordomus.errors import Refusal
from majordomus.git.ancestry import is_ancestor
from majordomus.git.checkout import DETACHED, checkout_at, way_to_end
from majordomus.git.worktrees import list_worktrees
from majordomus.sessions import edits
from majordomus.sessions.records import Session
from majordomus.sessions.roster import Roster
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.changes import changes_of
from majordomus.tasks.landings import MOST_WATCHED, Landings
from majordomus.tasks.records import Task
from majordomus.text import legible, listing, path_text
from majordomus.workspace import Workspace


def task_to_land(space: Workspace, number: int) -> Task:
    """The named one; else this branch's last done one; else the only one that is done."""
    if number:
        if (task := tasks.by_id(space.db, number)).outcome != "completed":
            raise Refusal(f"task {number} is not done; `majordomus finish --outcome completed` comes first")
        return task
    waiting = Landings(space).not_yet_landed()
    if here := [task for task in waiting if space.branches.is_here(task.mark)]:
        return here[0]
    if not waiting:
        raise Refusal("no task is done and waiting to land; `majordomus task list` shows where each stands")
    if len(waiting) > 1 or space.branches.here.name != space.branches.tips.trunk:
        numbers = listing([str(number) for number in sorted(task.id for task in waiting)], 10)
        raise Refusal(f"this branch has no done task; name one of {numbers}, as `majordomus land ID`")
    return waiting[0]


def require_allowed(space: Workspace, session: Session | None, task: Task) -> None:
    if not session or session.is_person:
        return
    if not space.settings.agents_land:
        raise Refusal(f"landing is left to a person here; tell your user that `majordomus land {task.id}` lands it")
    if not stints.has_had(space.db, session, task):
        raise Refusal(f"task {task.id} is not yours; leave it to its own session, or to your user")


def place_of(space: Workspace, session: Session | None, task: Task) -> Workspace:
    """The checkout that has the task's branch, if nothing there would be disturbed."""
    tips, branch = space.branches.tips, space.branches.name_now(task.mark)
    if tips.trunk not in tips.local:
        remedy = f"run `git branch {shlex.quote(tips.trunk)} {shlex.quote(f'origin/{tips.trunk}')}`"
        raise Refusal(f"there is no local branch {path_text(tips.trunk)}; {remedy}")
    if not branch or branch == DETACHED:
        raise Refusal(f"task {task.id} has no branch in this clone; make {path_text(task.branch)} from its commits")
    there = _checkout_with(space, task, branch)
    if operation := there.checkout.operation():
        raise Refusal(f"a {operation} is under way in {there.root}; {way_to_end(operation)} first")
    if dirty := changes_of(there, None).dirty:
        raise Refusal(
            f"{there.root} has uncommitted changes in {listing(sorted(map(legible, dirty)))}; commit them first"
        )
    if busy := [one.name for one in Roster(space).attached if _is_at_work(there, one, task) and one != session]:
        raise Refusal(f"{', '.join(busy)} is at work in {there.root}; let it finish, or end that session")
    _require_only_done_work(there, task, branch)
    return there


def _checkout_with(space: Workspace, task: Task, branch: str) -> Workspace:
    listed = [one for one in list_worktrees(space.checkout) if not one.bare and one.branch in (branch, DETACHED)]
    for worktree in sorted(listed, key=lambda one: one.path != task.worktree):
        if checkout := checkout_at(worktree.path):
            there = space.at(checkout)
            if checkout.branch == branch or (checkout.operation() and there.branches.here.name == branch):
                return there
    remedy = f"run `majordomus worktree create {shlex.quote(branch)}`, in which to verify it"
    raise Refusal(f"no checkout has the branch {path_text(branch)}; {remedy}")


def _is_at_work(there: Workspace, session: Session, task: Task) -> bool:
    """Whether the session is busy there. The one that finished the task is not, until it takes another or edits."""
    if session.worktree != there.root or (session.is_person and not session.task_id):
        return False
    has_had_it = stints.has_had(there.db, session, task)
    last_finish = max((stint.ended_at or 0 for stint in stints.of_session(there.db, session.id)), default=0)
    has_edited = any(edit.edited_at > last_finish for edit in edits.of_sessions(there.db, [session.id]))
    return bool(session.task_id) or not has_had_it or has_edited


def _require_only_done_work(there: Workspace, task: Task, branch: str) -> None:
    is_new = not is_ancestor(there.root, there.checkout.head, [there.branches.tips.local[there.branches.tips.trunk]])
    if not is_new or not (task.work.get("uncommitted") or Landings(there).is_in_checkout(task)):
        remedy = f"if the trunk has it in another form, run `majordomus task landed {task.id}`"
        raise Refusal(f"{path_text(branch)} does not hold the work of task {task.id}; {remedy}")
    for other in tasks.begun_on(there.db, there.branches.here.names, MOST_WATCHED):
        if not other.setback and there.branches.is_here(other.mark) and changes_of(there, other).own:
            remedy = f"finish or drop task {other.id} first"
            raise Refusal(f"{path_text(branch)} also holds the unfinished work of task {other.id}; {remedy}")
