"""Small values that a clone remembers, by name, as JSON."""

import json
from typing import Any, NamedTuple

from majordomus.state.database import Database
from majordomus.state.table import Table


class Fact(NamedTuple):
    name: str
    value: str


_FACTS = Table("facts", Fact, ("name",))


def recall(db: Database, name: str) -> Any:
    fact = _FACTS.first(db, "name = ?", name)
    return json.loads(fact.value) if fact else None


def remember(db: Database, name: str, value: object) -> None:
    _FACTS.write(db, Fact(name=name, value=json.dumps(value)))


def drop(db: Database, name: str) -> None:
    _FACTS.delete(db, "name = ?", name)


def names(db: Database, prefix: str) -> list[str]:
    return [fact.name for fact in _FACTS.where(db, "instr(name, ?) = 1", prefix)]
