"""What keeps the package in shape: one owner for each table, reads that write nothing, and one registry."""

import ast
import contextlib
import gc
import re
import sqlite3

import pytest

from majordomus.capabilities.call import Call
from majordomus.capabilities.checks import check
from majordomus.capabilities.registry import SERVED_MODULES, TOOL, capabilities, capability
from majordomus.errors import Refusal
from majordomus.sessions.caller import Caller
from majordomus.state import database
from majordomus.state.schema import MIGRATIONS
from majordomus.state.search_schema import is_of_the_index
from majordomus.state.table import Table
from tests.support import PROJECT

READS = [
    "peers",
    "context",
    "handover --show",
    "decision",
    "question list",
    "session list",
    "worktree",
    "evidence show",
    "run list",
]


def test_each_table_has_one_typed_record_with_all_its_columns(repo):
    repo.session("s")
    capabilities()  # Loads every owner.
    owners = [(one.name, sorted(one.record._fields)) for one in gc.get_objects() if isinstance(one, Table)]
    with contextlib.closing(sqlite3.connect(repo.state / "state.db")) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        tables = {
            name: sorted(row[1] for row in db.execute(f"PRAGMA table_info({name})"))
            for name in names
            if not is_of_the_index(name)
        }
    del tables["sqlite_sequence"]
    assert sorted(owners) == sorted(tables.items())


def test_the_server_loads_each_module_that_has_a_route_or_a_tool():
    served = (one for one in capabilities() if {"http", "mcp"}.intersection(one.doors))
    assert {one.function.__module__.rpartition(".")[2] for one in served} == set(SERVED_MODULES)


def test_the_databases_version_counts_its_migrations():
    assert len(MIGRATIONS) == database.VERSION


def test_sql_is_only_in_the_module_that_owns_its_table():
    strays = []
    for path in PROJECT.glob("majordomus/**/*.py"):
        source = path.read_text()
        owned = set(re.findall(r'Table\("(\w+)"', source))
        texts = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
        named = set(re.findall(r"\b(?:FROM|JOIN|INTO|UPDATE) (\w+)", " ".join(map(str, texts))))
        named -= {"json_each"}
        queries = re.search(r"\b[A-Z_]+\.(where|first|count|delete)\(|\bdb\.(rows|run)\(", source)
        is_an_agents_own = "providers" in path.parts  # Copilot CLI and OpenCode keep their history in SQLite.
        if path.parent.name != "state" and not is_an_agents_own and (named - owned or (queries and not owned)):
            strays.append(path.name)
    assert strays == []


def test_a_read_writes_nothing_and_still_sees_what_a_dead_session_left(repo, sleepers):
    repo.session("alive").announce("x", "docs")
    agent = sleepers.start()
    repo.session("killed", pid=agent.pid).edit("src/app.py")
    agent.kill()
    agent.wait()
    before = (repo.state / "state.db").read_bytes()
    printed = [repo.run(*command.split(), session="alive").out for command in READS]
    assert (repo.state / "state.db").read_bytes() == before
    assert "killed (died)" in printed[0] and "Derived handover 1" in printed[2]


def test_a_read_makes_no_database(repo):
    for command in READS:
        repo.run(*command.split())
    assert not (repo.state / "state.db").exists()


def test_what_happens_after_a_test_run_is_dated_after_it(repo):
    repo.policy("commands: {test: sleep 0.3; touch .git/done}", "verification: {commands: [test]}")
    repo.run("announce", "x", "--scope", ".")
    repo.run("finish", "--outcome", "completed")
    assert repo.sql("SELECT finished_at FROM tasks")[0][0] >= (repo / ".git/done").stat().st_mtime


def test_only_a_caller_who_types_it_can_run_a_command(repo):
    assert {one.name for one in capabilities() if one.effect == "run"} >= {
        "check",
        "complete",
        "evidence_record",
        "run_start",
    }
    with pytest.raises(TypeError):
        capability("run", TOOL)
    with pytest.raises(Refusal, match="cannot be reached from here"):
        check(Call(Caller(str(repo.root)), "http"))
