"""Turning rows into published records: this clone's own whole, and its changes to the others' as amendments."""

import functools
from collections.abc import Iterator
from typing import Any

from majordomus.continuity import histories, ledger, records
from majordomus.continuity.choosing import choose
from majordomus.continuity.histories import History
from majordomus.continuity.parts import PARTS, PROGRESS, TAKINGS
from majordomus.continuity.records import Published
from majordomus.continuity.scrubbing import Scrubber
from majordomus.continuity.tables import KINDS, TABLES, Row
from majordomus.git.checkout import DETACHED
from majordomus.git.command import git_with_input
from majordomus.notes.decisions import Decision, is_discarded
from majordomus.notes.handovers import Handover
from majordomus.notes.questions import Question
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.records import Task, scope_of
from majordomus.workspace import Workspace

_FREE_TEXT = {"intent", "details", "objective", "current_state", "next_action", "what", "why", "question", "answer"}
_GONE = "~gone"  # Marks a deleted branch. Git forbids `~` in names, so no real branch can match it.


def export(space: Workspace, remote: str, earlier: list[Published], branch: str | None) -> list[Published]:
    """What the ref should hold: the records of one branch or of all, the plan, and all that it held before."""
    exporter = _Exporter(space)
    exporter.load()
    rows, its_clones = exporter.rows, ledger.fetched(space.db, remote).keys()
    # What was fetched from one remote is not amended on another, which may have other readers.
    fetched = [row for row in rows if row.origin and its_clones & set(exporter.histories[row.uid].sources)]

    def is_on_a_chosen_branch(row: Row) -> bool:
        name = exporter.name_now(row.mark)
        return (name or row.branch) != DETACHED and branch in (None, name)

    own = choose(rows, is_on_a_chosen_branch, {*(one["uid"] for one in earlier), *(row.uid for row in fetched)})
    # Other clones drop what a ref no longer holds.
    own = [row for row in own if not (isinstance(row, Decision) and is_discarded(space, row))]
    lost = [one for one in earlier if branch and _outlives_its_row(one) and not _is_stored(space, one)]
    return [*lost, *map(exporter.whole, own), *exporter.amendments(fetched)]


def _is_stored(space: Workspace, record: Published) -> bool:
    return any(table.by_uid(space.db, record["uid"]) for table in TABLES.values())


def _outlives_its_row(record: Published) -> bool:
    """After damage to the database, the ref may have the only copy. Derived handovers are pruned on purpose."""
    return record["kind"] != "amendment" and not record.get("derived")


class _Exporter:
    def __init__(self, space: Workspace) -> None:
        self._space, self._me = space, ledger.clone_id(space.db)
        self._scrubber, self._attendances = Scrubber(space.checkout), Attendances(space)
        self.name_now = functools.cache(space.branches.name_now)
        self.rows: list[Row] = []
        self.histories: dict[str, History] = {}
        self._tasks: dict[int | None, Task] = {}
        self._scopes: dict[int, list[str]] = {}

    def load(self) -> None:
        """Read rows and their versions in one transaction, so that they agree. Git is asked only after it."""
        with self._space.db as db:
            for table in TABLES.values():
                found = table.everything(db) if table.record is Task else table.made_or_changed_here(db)
                self.rows += [row for row in found if not (isinstance(row, Handover) and row.private)]
            self.histories = histories.of_all(db, self.rows, self._me)
            self._tasks = {row.id: row for row in self.rows if isinstance(row, Task)}
            self._scopes = {task.id: scope_of(db, task) for task in self._tasks.values()}

    def whole(self, row: Row) -> Published:
        kind = KINDS[type(row)]
        values = row._asdict() | self._translated(row)
        values |= {name: self._scrubber.scrub(values[name]) for name in values.keys() & _FREE_TEXT if values[name]}
        values["versions"] = {part: list(one) for part, one in sorted(self.histories[row.uid].versions.items())}
        return {"kind": kind} | {name: values[name] for name in records.SHAPES[kind].__struct_fields__}

    def amendments(self, fetched: list[Row]) -> Iterator[Published]:
        mine = {self._me, *ledger.former_ids(self._space.db)}
        for row in fetched:
            kind, history = KINDS[type(row)], self.histories[row.uid]
            parts = {part for part, version in history.versions.items() if version.clone in mine}
            if isinstance(row, Task) and _is_here(row):
                parts.add(PROGRESS)
            if not parts and not mine & history.taken.keys():
                continue
            whole = self.whole(row)
            names = {name for part in parts for name in PARTS[kind][part].fields}.union(TAKINGS)
            yield {
                "kind": "amendment",
                "of": kind,
                "uid": row.uid,
                "versions": {part: one for part, one in whole["versions"].items() if part in parts},
                "fields": {name: value for name, value in whole.items() if name in names},
            }

    def _translated(self, row: Row) -> dict[str, Any]:
        if isinstance(row, Task):
            return self._of_task(row)
        if isinstance(row, Decision):
            return {"branch": self._branch(row).removesuffix(_GONE), "head": row.head or None}
        task = self._tasks.get(row.task_id)
        values: dict[str, Any] = {"branch": self._branch(row), "task": task.uid if task else None}
        if isinstance(row, Question):
            return values | {"head": row.head or None}
        return values | {
            "pushed": row.head not in self._unpushed,
            "changed_files": [_sendable_path(path) for path in row.changed_files],
            "settled": task.outcome if task and task.is_closed else row.settled,  # In case its task is not sent.
        }

    def _of_task(self, task: Task) -> dict[str, Any]:
        history = self.histories[task.uid]
        values = {
            "scope": self._scopes[task.id],
            "work": _sendable_work(task.work),
            "machine": task.machine or None,
            "held_by": task.held_by or None,
            "taken": dict(sorted(history.taken.items())),
            "relieved": dict(sorted(history.relieved.items())),
        }
        if not _is_here(task):
            return values
        attendance = self._attendances.of(task)
        return values | {
            "machine": self._me,
            "held_by": attendance.session.name if attendance.session else None,
            "attended_at": attendance.seen_at,
            "branch": task.branch if task.landed_at else self._branch(task),
        }

    def _branch(self, row: Row) -> str:
        return self.name_now(row.mark) or row.branch.removesuffix(_GONE) + _GONE

    @functools.cached_property
    def _unpushed(self) -> set[str]:
        heads = "".join(f"{row.head}\n" for row in self.rows if isinstance(row, Handover) and not row.origin)
        arguments = ("rev-list", "--ignore-missing", "--stdin", "--not", "--remotes")
        return set(git_with_input(self._space.root, *arguments, content=heads.encode()).text().split())


def _is_here(task: Task) -> bool:
    return task.begun_at is not None and not task.machine


def _sendable_work(work: dict[str, Any]) -> dict[str, Any] | None:
    """Work that is too large goes without its details. Others can still see a merge, but not a squash."""
    if any(len(part) > records.MOST_WORK for part in work.values()):
        return work | {"paths": [], "lines": [], "uncommitted": work["uncommitted"][:1], "withdrawn": [], "texts": []}
    return work or None


def _sendable_path(path: str) -> str:
    """A file's name need not be UTF-8, nor short."""
    return path.encode(errors="replace").decode()[: records.LONGEST_PATH]
