"""Adding a column rewrites no row, so an upgraded database has rows of several widths."""

import contextlib
import sqlite3

import pytest

from majordomus.state.database import Database
from majordomus.state.schema import MIGRATIONS

ROWS = """
INSERT INTO sessions (provider, session, worktree, branch, head, started_at, seen_at)
    VALUES ('codex', '{0}', 'w', 'b', 'h', 1, 1);
INSERT INTO edits VALUES (1, 'w', '{0}', 'signature', 1);
INSERT INTO tasks (uid, author, branch, created_at, head, intent, attended_at) VALUES ('{0}', 'a', 'b', 1, 'h', 'i', 1);
INSERT INTO decisions (uid, author, branch, created_at, what, why) VALUES ('{0}', 'a', 'b', 1, 'what', 'why');
INSERT INTO questions (uid, author, branch, created_at, question) VALUES ('{0}', 'a', 'b', 1, 'question');
INSERT INTO handovers (uid, author, branch, created_at, head, derived, objective, current_state, next_action,
    changed_files) VALUES ('{0}', 'a', 'b', 1, 'h', 0, 'objective', 'state', 'next', '[]');
"""
TABLES = ("edits", "tasks", "decisions", "questions", "handovers")


def opened(folder):
    Database(str(folder)).verify()
    with contextlib.closing(Database(str(folder))) as db:
        return {name: db.rows(f"SELECT * FROM {name}") for name in TABLES}


@pytest.mark.parametrize("is_upgraded", [True, False], ids=["after the upgrade", "before it"])
@pytest.mark.parametrize("version", [1, 2])
def test_older_rows_are_salvaged_whole(tmp_path, version, is_upgraded):
    path = tmp_path / "state.db"
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(";".join([*MIGRATIONS[:version], f"PRAGMA user_version = {version}"]))
        db.executescript("".join(["BEGIN;", *map(ROWS.format, range(200)), "COMMIT"]))
    old = path.read_bytes()
    expected = opened(tmp_path)
    sound = path.read_bytes() if is_upgraded else old
    path.write_bytes(bytes(4096) + sound[4096:])
    assert opened(tmp_path) == expected and all(len(rows) == 200 for rows in expected.values())
