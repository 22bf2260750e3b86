"""A table whose records can travel between clones. `origin` is '' for this clone's, else the author's clone."""

import time
from collections.abc import Iterable
from typing import Any

from majordomus.state.database import Database
from majordomus.state.table import IN_LIST, Record, Table, as_list


class SharedTable(Table[Record]):
    """A record's `stamps` say when each column was last changed here, so that clones can agree on the latest."""

    def change(self, db: Database, old: Record, new: Record) -> Record:
        changed = [name for name, was, value in zip(old._fields, old, new, strict=True) if value != was]
        with db:
            number: Any = old._asdict()["id"]
            return super().change(db, old, new)._replace(stamps=self.stamp(db, number, *changed))

    def stamp(self, db: Database, number: int, *names: str) -> dict[str, float]:
        """Note that these were changed now. A name need not be a column's."""
        if not (current := self.by_id(db, number)):
            return {}
        stamps: dict[str, float] = current._asdict()["stamps"] | dict.fromkeys(names, time.time())
        super().change(db, current, current._replace(stamps=stamps))
        return stamps

    def adopt(self, db: Database, old: Record, new: Record) -> Record:
        """Change it with no stamp, so that the change is not published as this clone's."""
        return super().change(db, old, new)

    def by_id(self, db: Database, number: int | None) -> Record | None:
        return self.first(db, "id = ?", number)

    def by_ids(self, db: Database, numbers: Iterable[int]) -> list[Record]:
        return self.where(db, f"id {IN_LIST}", as_list(numbers))

    def by_uid(self, db: Database, uid: str) -> list[Record]:
        """More than one only where release 0.1.0 fetched it from several copies of one clone."""
        return self.where(db, "uid = ?", uid)

    def everything(self, db: Database) -> list[Record]:
        return self.where(db, "1")

    def made_or_changed_here(self, db: Database) -> list[Record]:
        """Release 0.1.0 could answer or settle a fetched record without a stamp, so all of those count."""
        unstamped = [f"{name} != ''" for name in ("answer", "settled") if name in self.record._fields]
        return self.where(db, " OR ".join(["origin = ''", "stamps != '{}'", *unstamped]) + " ORDER BY id")

    def known_among(self, db: Database, uids: Iterable[str]) -> set[str]:
        return {uid for (uid,) in db.rows(f"SELECT uid FROM {self.name} WHERE uid {IN_LIST}", as_list(uids))}

    def fetched(self, db: Database, origin: str, uids: Iterable[str], but_for: Iterable[str]) -> list[Record]:
        """That clone's, and any other's with one of these uids."""
        clause = f"(origin = ? OR (origin != '' AND uid {IN_LIST})) AND uid NOT {IN_LIST}"
        return self.where(db, clause, origin, as_list(uids), as_list(but_for))

    def store(self, db: Database, record: Record) -> Record:
        """A call that is sent again with the same `uid`, after a lost reply, is stored once."""
        return self.put(db, record, ("origin", "uid"))

    def remove(self, db: Database, number: int) -> None:
        self.delete(db, "id = ?", number)
