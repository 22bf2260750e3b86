"""Which of a checkout's changes are a task's. A person, or a peer, may be changing the same checkout."""

from typing import NamedTuple

from majordomus.files import signature
from majordomus.git.authorship import own_commits
from majordomus.git.changes import Status
from majordomus.git.checkout import checkout_at
from majordomus.globs import covers
from majordomus.sessions import baselines, edits
from majordomus.tasks import records as tasks
from majordomus.tasks import stints
from majordomus.tasks.records import Task
from majordomus.text import legible
from majordomus.workspace import Workspace


class Changes(NamedTuple):
    """Paths as the file system spells them."""

    own: set[str]
    outside: set[str]  # Those of its own that its scope does not cover.
    unclaimed: set[str]  # Changed outside its scope since it began, and no hook saw by whom.
    dirty: set[str]  # All that is uncommitted, whoever's.

    @property
    def uncommitted(self) -> set[str]:
        return self.own & self.dirty


def changes_of(space: Workspace, task: Task | None) -> Changes:
    status = Status(space.root)
    if not (task and task.begun_at):
        dirty = _without_worktrees(space, status.paths())
        return Changes(set() if task else dirty, set(), set(), dirty)
    committed = {path for commit in own_commits(space.checkout, task.head, task.begun_at) for path in commit.paths}
    dirty = _without_worktrees(space, status.paths())
    witness = _Witness(space, task, task.begun_at, [legible(path) for path in committed | dirty])
    own, unclaimed = set(), set()
    for path in committed | dirty:
        if witness.is_own(legible(path), is_committed=path in committed):
            own.add(path)
        elif witness.is_new(legible(path)) and not witness.is_anothers(legible(path)):
            unclaimed.add(path)
    outside = {path for path in own | unclaimed if not (witness.is_in_scope(legible(path)) or space.ignores(path))}
    return Changes(own, own & outside, unclaimed & outside, dirty)


class _Witness:
    """What the hooks, the scopes and the task's starting point say of each of some files."""

    def __init__(self, space: Workspace, task: Task, since: float, paths: list[str]) -> None:
        db, attendants = space.db, stints.sessions_of(space.db, task)
        stint_of = {stint.session_id: stint for stint in stints.of_task(db, task)}
        edited = edits.of_files(db, space.root, paths)
        by_attendants = [edit for edit in edited if edit.session_id in stint_of]
        own = {edit for edit in by_attendants if stint_of[edit.session_id].includes(edit.edited_at)}
        others = [edit for edit in edited if edit.edited_at > since and edit not in own]
        self._root, self._scope = space.root, tasks.scope_of(db, task)
        self._before = baselines.files_in(task.dirty) or {}
        self._edited = {edit.path for edit in own}
        self._edited_any_time = {edit.path for edit in by_attendants}
        self._for_other_work = {edit.path for edit in others}
        self._by_strangers = {edit.path for edit in others if edit.session_id not in stint_of}
        self._their_scopes = [one for other in tasks.beside(db, task, since) for one in tasks.scope_of(db, other)]
        self._has_hooks = any(session.briefed for session in attendants)

    def is_own(self, path: str, *, is_committed: bool) -> bool:
        if path in self._edited:
            return True
        if self._scope and self.is_in_scope(path):
            is_changed = is_committed or self.is_new(path) or path in self._edited_any_time
            return is_changed and path not in self._by_strangers
        if self.is_anothers(path):
            return False
        if not self._scope:
            return is_committed or self.is_new(path)
        return path not in self._before and (is_committed or not self._has_hooks)

    def is_in_scope(self, path: str) -> bool:
        return not self._scope or any(covers(pattern, path) for pattern in self._scope)

    def is_new(self, path: str) -> bool:
        return path not in self._before or self._before[path] != signature(f"{self._root}/{path}")

    def is_anothers(self, path: str) -> bool:
        return path in self._for_other_work or any(covers(pattern, path) for pattern in self._their_scopes)


def _without_worktrees(space: Workspace, paths: list[str]) -> set[str]:
    """Leave out worktrees inside the checkout, as `claude --worktree` makes: git lists them as untracked."""
    nested = ((path, checkout_at(f"{space.root}/{path}")) for path in paths)
    return {path for path, other in nested if not other or other.common_dir != space.checkout.common_dir}
