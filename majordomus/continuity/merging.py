"""Merging fetched records into this clone's. A record is known by its uid, and each part's greatest version wins."""

import time
from typing import Any

from majordomus.continuity import histories, ledger, progress
from majordomus.continuity.histories import History
from majordomus.continuity.parts import PARTS, PROGRESS
from majordomus.continuity.records import Published, Version, kind_of
from majordomus.continuity.tables import TABLES, Row
from majordomus.continuity.withdrawing import withdraw
from majordomus.state.database import Database
from majordomus.tasks.records import TASKS, Task, set_scope

_NOT_THE_AUTHORS_TO_UPDATE = ("created_at", "versions")
_ATTENDANCE_SECONDS = 600  # A shorter time would give every sync something to publish.


class Merger:
    """Call it within a transaction. `changed` are the uids of the records that it added or changed."""

    def __init__(self, db: Database) -> None:
        self._db, self._me, self._forgotten = db, ledger.clone_id(db), ledger.forgotten(db)
        self.changed: set[str] = set()

    def merge_ref(self, clone: str, found: list[Published]) -> list[Published]:
        """Like `merge`, for all that a clone publishes: what is not among it has been withdrawn."""
        postponed = self.merge(clone, found)
        withdraw(self._db, self._me, clone, {one["uid"] for one in found if one["kind"] != "amendment"})
        return postponed

    def merge(self, clone: str, found: list[Published]) -> list[Published]:
        """Returns those that could not be applied in full, and may be once more is known."""
        wanted = [one for one in found if one["uid"] not in self._forgotten]
        tasks = [one for one in wanted if one["kind"] == "task"]
        others = [one for one in wanted if one["kind"] != "task"]
        return [*self._merge_all(clone, tasks), *self._merge_all(clone, others)]

    def _merge_all(self, clone: str, found: list[Published]) -> list[Published]:
        new = self._new_among(found)
        for kind in TABLES:
            self._add(clone, kind, [one for one in new.values() if one["kind"] == kind])

        def is_applied(record: Published) -> bool:
            return self._knows_the_task_of(record) if new.get(record["uid"]) is record else self._merge(clone, record)

        return [record for record in found if not is_applied(record)]

    def _new_among(self, found: list[Published]) -> dict[str, Published]:
        uids = [one["uid"] for one in found]
        known = {uid for table in TABLES.values() for uid in table.known_among(self._db, uids)}
        new: dict[str, Published] = {}
        for one in found:
            if one["kind"] != "amendment" and one["uid"] not in known:
                new.setdefault(one["uid"], one)
        return new

    def _merge(self, clone: str, record: Published) -> bool:
        kind, fields = kind_of(record), record.get("fields", record)
        is_whole: bool = record["kind"] != "amendment"
        if not (row := self._row(kind, record["uid"])):
            return is_whole  # Then another kind has its uid, and histories are keyed by that, so it is skipped.
        history = histories.of(self._db, row, self._me)
        values: dict[str, Any] = {}
        if is_whole and row.origin:
            history = history._replace(sources=sorted({*history.sources, clone}))
            shared = {name for part in PARTS[kind].values() for name in part.fields}
            values = {name: fields[name] for name in fields.keys() - {*shared, *_NOT_THE_AUTHORS_TO_UPDATE}}
        if isinstance(row, Task):
            history = progress.with_takings(history, fields)
        is_complete = self._knows_the_task_of(fields)
        for part, theirs in record["versions"].items():
            history = history._replace(latest=max(history.latest, theirs.at))
            keeper = (fields["machine"] if part == PROGRESS else None) or theirs.clone
            # A task's holder and branch name can change with no new version, so trust the clone that has it.
            if not (theirs > history.versions[part] or (theirs == history.versions[part] and keeper == clone)):
                continue
            if part == PROGRESS and isinstance(row, Task) and self._stays_here(row, history, theirs, fields):
                is_complete = False
                if fields["outcome"]:  # They have stopped, so everyone should learn that it goes on here.
                    history = history.with_change(part, theirs.turn, 0, self._me)
                continue
            history = history._replace(versions=history.versions | {part: theirs})
            values |= {name: fields[name] for name in PARTS[kind][part].fields}
        self._update(kind, row, history, values)
        return is_complete

    def _stays_here(self, task: Task, history: History, theirs: Version, fields: dict[str, Any]) -> bool:
        return progress.stays_here(task, history, self._me, theirs, fields["machine"])

    def _row(self, kind: str, uid: str) -> Row | None:
        rows: list[Row] = sorted(TABLES[kind].by_uid(self._db, uid), key=lambda row: (row.origin != "", row.id))
        if copies := rows[1:]:
            history = histories.of(self._db, rows[0], self._me)
            sources = sorted({*history.sources, *(copy.origin for copy in copies)})
            histories.store(self._db, history._replace(sources=sources))
            for copy in copies:
                TABLES[kind].remove(self._db, copy.id)
        return rows[0] if rows else None

    def _add(self, clone: str, kind: str, new: list[Published]) -> None:
        db, table = self._db, TABLES[kind]
        table.write(db, *(table.record(**self._as_columns(kind, None, one), origin=clone) for one in new))
        first = [histories.as_fetched(one["uid"], clone, one["versions"]) for one in new]
        histories.store(db, *first)
        self.changed.update(one["uid"] for one in new)
        if kind == "task":
            for record, history in zip(new, first, strict=True):
                [row] = TASKS.by_uid(db, record["uid"])
                self._update(kind, row, progress.with_takings(history, record), {"scope": record["scope"]})

    def _update(self, kind: str, old: Row, history: History, values: dict[str, Any]) -> None:
        db, table = self._db, TABLES[kind]
        new = old._replace(**self._as_columns(kind, old, values))
        if isinstance(new, Task):
            new = new._replace(rivals=progress.rivals(new, history, self._me))
            if "scope" in values:
                set_scope(db, new, values["scope"], min(time.time(), history.versions["scope"].at or new.created_at))
            if "outcome" in values:
                progress.let_go(db, new, history.versions[PROGRESS].clone)
        table.adopt(db, old, new)
        stored = table.by_id(db, old.id) or new
        if stored != old:
            self.changed.add(old.uid)
        histories.store(db, history._replace(noted=stored.stamps))

    def _as_columns(self, kind: str, row: Row | None, values: dict[str, Any]) -> dict[str, Any]:
        now, known, columns = time.time(), row._asdict() if row else {}, dict(values)
        for name, value in values.items():
            if name.endswith("_at") and value and value > now:
                # A clock that runs ahead must not keep a record the newest for ever.
                earlier = known.get(name) or now
                is_stale = name == "attended_at" and now - earlier > _ATTENDANCE_SECONDS
                columns[name] = now if is_stale else earlier
        if "after" in values:
            columns["after"] = [uid for uid in values["after"] if uid not in self._forgotten]
        if "head" in values:
            columns["head"] = values["head"] or ""
        if "machine" in values:
            columns = progress.as_columns(row if isinstance(row, Task) else None, columns, self._me)
        if "task" in values:
            task = self._task(values["task"])
            columns["task_id"] = task.id if task else None
            if task:
                columns["settled"] = None  # Its task's outcome counts.
        return {name: value for name, value in columns.items() if name in TABLES[kind].record._fields}

    def _task(self, uid: str | None) -> Task | None:
        return next(iter(TASKS.by_uid(self._db, uid)), None) if uid else None

    def _knows_the_task_of(self, fields: dict[str, Any]) -> bool:
        uid = fields.get("task")
        return not uid or uid in self._forgotten or self._task(uid) is not None
