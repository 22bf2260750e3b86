import sqlite3
from contextlib import closing

from majordomus.state.schema import BEFORE_THE_PLAN, MIGRATIONS

GUARANTEES = "guarantees:\n  - {id: adds, statement: It adds., files: [src], test: sh tests/add.sh}\n"


def verdicts(repo):
    return [(proof["id"], proof["verdict"]) for proof in repo.json("evidence", "show", code=None)["guarantees"]]


def test_a_guarantee_goes_through_each_verdict(repo):
    repo.write({".ai/repo/guarantees.yaml": GUARANTEES, "tests/add.sh": "grep -q one src/app.py"})
    assert verdicts(repo) == [("adds", "not_run")]
    repo.run("evidence", "record")
    assert verdicts(repo) == [("adds", "proven")]
    repo.write({"docs/guide.md": "not an input", "src/app.py": "two"})
    assert verdicts(repo) == [("adds", "stale")]
    repo.run("evidence", "record", "adds", code=1)
    assert verdicts(repo) == [("adds", "failing")]
    assert "adds: run 2 exited 1, and printed nothing" in repo.run("evidence", "show", code=1).out
    repo.write({"src/app.py": "one\n"})
    assert verdicts(repo) == [("adds", "proven")]
    repo.write({"tests/add.sh": "true"})
    assert verdicts(repo) == [("adds", "stale")]
    repo.run("doctor", "--repository-only")
    (repo / "tests/add.sh").unlink()
    assert verdicts(repo) == [("adds", "dangling")]
    assert "adds is dangling: tests/add.sh is gone" in repo.run("doctor", "--repository-only", code=1).out


def test_outcomes_from_before_runs_were_kept_still_count(repo):
    repo.write({".ai/repo/guarantees.yaml": GUARANTEES, "tests/add.sh": "true"})
    repo.run("evidence", "record")
    [outcome] = repo.sql("SELECT promise, digest, passed, head, ran_at FROM outcomes")
    (repo.state / "state.db").unlink()
    with closing(sqlite3.connect(repo.state / "state.db")) as db, db:
        db.executescript(";".join([*MIGRATIONS[:BEFORE_THE_PLAN], f"PRAGMA user_version = {BEFORE_THE_PLAN}"]))
        db.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?)", outcome)
    repo.run("announce", "x", "--scope", "src")
    assert verdicts(repo) == [("adds", "proven")]


def test_a_rules_tests_are_run_too(repo):
    repo.write({".ai/repo/rules/r.md": "---\ntests: [tests/r.sh, test -d src]\n---\nR", "tests/r.sh": "touch ran"})
    assert verdicts(repo) == [("rule:r", "not_run")] and not (repo / "ran").exists()
    repo.run("evidence", "record", "r")
    assert verdicts(repo) == [("rule:r", "proven")] and (repo / "ran").exists()


def test_a_verdict_is_never_written_by_hand(repo):
    repo.write({".ai/repo/guarantees.yaml": GUARANTEES.replace("id:", "verdict: proven, id:")})
    assert "unknown key 'verdict'" in repo.refusal("evidence", "show")
