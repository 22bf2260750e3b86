"""A table whose records can travel between clones. `origin` is '' for this clone's, else the author's clone."""

from majordomus.state.database import Database
from majordomus.state.table import Record, Table


class SharedTable(Table[Record]):
    def by_id(self, db: Database, number: int | None) -> Record | None:
        return self.first(db, "id = ?", number)

    def by_uid(self, db: Database, uid: str) -> list[Record]:
        """More than one only where copies of one clone have each published it."""
        return self.where(db, "uid = ?", uid)

    def of_origin(self, db: Database, origin: str) -> list[Record]:
        return self.where(db, "origin = ?", origin)

    def store(self, db: Database, record: Record) -> Record:
        """A call that is sent again with the same `uid`, after a lost reply, is stored once."""
        return self.put(db, record, ("origin", "uid"))

    def remove(self, db: Database, number: int) -> None:
        self.delete(db, "id = ?", number)
