"""Which changes are a task's, and which of them lie outside its scope."""

from majordomus.git.authorship import own_commits
from majordomus.git.changes import Status
from majordomus.globs import covers
from majordomus.sessions import baselines, edits
from majordomus.sessions import records as sessions
from majordomus.tasks import records as tasks
from majordomus.tasks.records import Task
from majordomus.text import legible
from majordomus.workspace import Workspace


def changed_files(space: Workspace, task: Task | None) -> set[str]:
    """Uncommitted, or committed here since the task was opened."""
    status = Status(space.root)
    commits = own_commits(space.checkout, task.head, task.created_at) if task else []
    return set(status.paths()).union(*(commit.paths for commit in commits))


def outside_scope(space: Workspace, task: Task, changed: set[str]) -> list[str]:
    """Less what was dirty before the task, and what is another's."""
    db, scope = space.db, tasks.scope_of(space.db, task)
    outside = {
        path
        for path in map(legible, changed)
        if not any(covers(one, path) for one in scope) and not space.ignores(path)
    }
    if not outside:
        return []
    edited = edits.in_worktree(db, space.root, task.created_at)
    attendants = {session.id for session in sessions.of_task(db, task.id)}
    their_scopes = [pattern for other in tasks.beside(db, task) for pattern in tasks.scope_of(db, other)]
    excused = {edit.path for edit in edited} | set(baselines.files_in(task.dirty) or ())
    excused |= {path for path in outside if any(covers(one, path) for one in their_scopes)}
    return sorted(outside - (excused - {edit.path for edit in edited if edit.session_id in attendants}))
