"""Asking the search index. What is asked is text, and never FTS5's syntax."""

import re

from majordomus.errors import Refusal
from majordomus.state.database import Database
from majordomus.state.search_schema import ID_BITS, KIND_BITS, KINDS, UNSPACED, Kind

MOST_CHARACTERS = 500
_KIND = f"rowid & {2**KIND_BITS - 1}"
_ID = f"(rowid >> {KIND_BITS}) & {2**ID_BITS - 1}"
_MATCHING = "FROM search WHERE search MATCH ?"


def counts(db: Database, text: str) -> dict[Kind, int]:
    each = ", ".join(f"count(*) FILTER (WHERE {_KIND} = {number})" for number in range(len(KINDS)))
    return dict(zip(KINDS, db.rows(f"SELECT {each} {_MATCHING}", _query(text))[0], strict=True))


def newest(db: Database, text: str, kind: Kind | None, skip: int, limit: int) -> list[tuple[Kind, int]]:
    """The kind and id of each record that has every word."""
    only = f"AND {_KIND} = {KINDS.index(kind)}" if kind else ""
    sql = f"SELECT {_KIND}, {_ID} {_MATCHING} {only} ORDER BY rowid DESC LIMIT ? OFFSET ?"
    return [(KINDS[place], number) for place, number in db.rows(sql, _query(text), limit, skip)]


def having(kind: Kind, text: str) -> tuple[str, str]:
    """A condition on that kind's own table, and its value."""
    return f"id IN (SELECT {_ID} {_MATCHING} AND {_KIND} = {KINDS.index(kind)})", _query(text)


def _query(text: str) -> str:
    """Each word is a phrase whose end is open, so `src/bill` finds `src/billing.py`."""
    if len(text) > MOST_CHARACTERS:
        raise Refusal(f"the text to look for is longer than {MOST_CHARACTERS} characters; give a few words")
    words = (word.replace('"', " ") for word in dict.fromkeys(text.split()) if any(map(str.isalnum, word)))
    phrases = (re.sub(f"[{UNSPACED}]", r" \g<0> ", word) for word in words)
    return " ".join(f'"{phrase}"*' for phrase in phrases) or '""'
