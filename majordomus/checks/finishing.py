"""`finish`: close a task, if its outcome has been earned."""

from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.git.changes import Status
from majordomus.git.checkout import way_to_end
from majordomus.notes.authored import author
from majordomus.sessions import records as sessions
from majordomus.sessions.baselines import dirty_snapshot, set_baseline
from majordomus.state.database import Row
from majordomus.tasks.records import open_task, task_of, task_to_finish
from majordomus.views.findings import failed, passed, summarise
from majordomus.views.json_types import Finding, Finished
from majordomus.workspace import Workspace


def finish(space: Workspace, session: Row | None, outcome: str, number: int | None = None) -> Finished:
    task = open_task(space, number) if number else task_to_finish(space, session)
    if not task:
        raise Refusal("you have no open task; open one with `majordomus announce`, or name one with --task")
    with space.db:
        pass  # Where the state is read-only, say so before the tests have run, not after.
    verdict = summarise(_earned(space, task) if outcome == "completed" else [_handed_over(space, session, task)])
    if verdict["passed"]:
        task = _close(space, session, task, outcome)
    return {**verdict, "task": task_of(space, task)}


def _earned(space: Workspace, task: Row) -> Iterator[Finding]:
    from majordomus.checks import task_changes as review
    from majordomus.runs.runner import run_command

    if task["worktree"] != space.root:
        remedy = f"finish it there, or bring it here with `majordomus announce --task {task['id']}`"
        raise Refusal(f"task {task['id']} was worked on in {task['worktree']}; {remedy}")
    if operation := space.checkout.operation():  # The files are then neither the old ones nor the new.
        raise Refusal(f"a {operation} is under way here; {way_to_end(operation)} first")
    changed = review.changed_files(space, task)
    yield review.check_scope(space, task, changed)
    yield from review.check_questions(space, task)
    yield from review.check_rules(space, changed)
    for name in space.settings.verification:
        command = space.settings.commands[name]
        code = run_command(space.root, command)
        yield (
            failed(name, f"`{command}` exited {code}; its output is above") if code else passed(name, f"`{command}`")
        )


def _handed_over(space: Workspace, session: Row | None, task: Row) -> Finding:
    mine = "task_id IS NULL AND author = ? AND branch = ? AND created_at > ?"
    sql = f"SELECT id FROM handovers WHERE NOT derived AND (task_id = ? OR ({mine})) ORDER BY id DESC"
    if row := space.db.row(sql, task["id"], author(session), task["branch"], task["created_at"]):
        return passed("handover", f"handover {row['id']} says where it stands")
    return failed("handover", "this task has no handover; write one with `majordomus handover`")


def _close(space: Workspace, session: Row | None, task: Row, outcome: str) -> Row:
    snapshot = dirty_snapshot(space.root, Status(space.root).within(10))
    with space.db as db:
        open_task(space, task["id"])  # Somebody else may have finished it while the tests ran.
        sql = "UPDATE tasks SET outcome = ?, finished_at = ? WHERE id = ? RETURNING *"
        closed = db.rows(sql, outcome, space.now, task["id"])[0]
        mine = "task_id IS NULL AND settled IS NULL AND author = ? AND branch = ? AND created_at > ?"
        sql = f"UPDATE handovers SET settled = ? WHERE task_id = ? OR ({mine})"
        db.run(sql, outcome, task["id"], author(session), task["branch"], task["created_at"])
        if outcome == "completed":
            # What its session was offered when it began, unless another open task still answers for that.
            db.run(
                "UPDATE handovers SET settled = ? WHERE branch = ? AND created_at < ? AND settled IS NOT 'abandoned'"
                " AND NOT EXISTS (SELECT 1 FROM tasks WHERE id = task_id AND outcome IS NULL)",
                outcome,
                task["branch"],
                task["created_at"],
            )
        for attendant in db.rows("SELECT * FROM sessions WHERE task_id = ? AND ended_at IS NULL", task["id"]):
            if attendant["provider"] == sessions.PERSON:
                sessions.close(space, attendant, "ended")
            elif attendant["worktree"] == space.root:
                set_baseline(space, attendant, space.checkout, snapshot)
        db.emit("claim.released", task=task["id"], outcome=outcome, peer=author(session))
    return closed
