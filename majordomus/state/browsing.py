"""Reading a long table a page at a time, with filters and counts."""

from collections.abc import Mapping
from typing import Generic, NamedTuple

from majordomus.state import search_index
from majordomus.state.database import Database
from majordomus.state.search_schema import Kind
from majordomus.state.table import Record, Table

PAGE_SIZE = 20


class Paging(NamedTuple):
    page: int
    total: int
    size: int

    @classmethod
    def nearest(cls, page: int, total: int, size: int = PAGE_SIZE) -> "Paging":
        """A page past the end is the last, since a list can shrink under its reader."""
        return cls(max(1, min(page, cls(1, total, size).pages)), total, size)

    @property
    def pages(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def skipped(self) -> int:
        return (self.page - 1) * self.size


class Wanted(NamedTuple):
    """An empty filter lets everything through, and so does a state that the list does not know."""

    text: str = ""
    state: str = ""
    branch: str = ""
    provider: str = ""
    page: int = 1


class Listing(NamedTuple, Generic[Record]):
    """`counts` are by state, under the other filters. That of '' is of all states."""

    records: list[Record]
    counts: dict[str, int]
    paging: Paging


def browse(
    db: Database, table: Table[Record], kind: Kind, wanted: Wanted, states: Mapping[str, str], order: str = "id DESC"
) -> Listing[Record]:
    """One page of a table. `states` gives the SQL condition of each state, and comes from the table's owner."""
    filters = [search_index.having(kind, wanted.text)] if wanted.text.strip() else []
    if wanted.branch:
        filters.append(("branch = ?", wanted.branch))
    if wanted.provider:
        filters.append(("provider = ?" if kind == "session" else "instr(author, ? || ':') = 1", wanted.provider))
    clause, values = " AND ".join(one for one, _ in filters) or "1", [value for _, value in filters]
    states = {"": "1", **states}
    each = ", ".join(f"count(*) FILTER (WHERE {condition})" for condition in states.values())
    counts = dict(zip(states, db.rows(f"SELECT {each} FROM {table.name} WHERE {clause}", *values)[0], strict=True))
    state = wanted.state if wanted.state in states else ""
    paging = Paging.nearest(wanted.page, counts[state])
    # Only ids are sorted, so that no long text is read for a row that is passed over.
    ids = f"SELECT id FROM {table.name} WHERE {clause} AND ({states[state]}) ORDER BY {order} LIMIT ? OFFSET ?"
    found = table.where(db, f"id IN ({ids}) ORDER BY {order}", *values, paging.size, paging.skipped)
    return Listing(found, counts, paging)
