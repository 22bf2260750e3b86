"""A hook never harms a session."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from majordomus.providers.agent import EVENTS
from tests.support import MAJORDOMUS, Session

GOOD = {"session_id": "s", "cwd": ".", "tool_input": {"file_path": "src/app.py", "command": ""}}


def each_hook(repo, payload, provider="claude-code"):
    content = payload if isinstance(payload, bytes) else json.dumps(payload)
    runs = [repo.run("capture", "session", "--provider", provider, "--event", event, stdin=content) for event in EVENTS]
    assert [run.err for run in runs] == [""] * len(EVENTS)
    return [run.out for run in runs]


@pytest.mark.faults("the payload ")
@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"{",
        b"\xff\xfe\x00",
        b"[]",
        b"[" * 10**6,
        b"x" * 50_000_000,
        {},
        {"session_id": 3},
        GOOD | {"cwd": []},
        GOOD | {"cwd": "\0"},
    ],
    ids=range(10),
)
def test_a_bad_payload_prints_nothing(repo, payload):
    assert each_hook(repo, payload, "codex") == [""] * len(EVENTS)
    assert not repo.peers()


def test_a_50_mb_edit_is_recorded_and_no_content_is_stored(repo):
    payload = GOOD | {"prompt": "PRIVATE", "tool_input": {"file_path": "big.txt", "content": "PRIVATE" * 7_200_000}}
    each_hook(repo, payload)
    assert repo.json("session", "show", "s")["session"]["edited"] == ["big.txt"]
    assert not any(b"PRIVATE" in path.read_bytes() for path in repo.state.rglob("*") if path.is_file())
    assert repo.state.stat().st_mode & 0o077 == 0


@pytest.mark.faults("policy.yaml")
def test_with_a_broken_policy_it_goes_on_and_says_so(repo):
    repo.write({".ai/repo/policy.yaml": "version: 1\nsession: {ensure_server_on_start: false}"})
    repo.session("earlier")
    repo.write({".ai/repo/policy.yaml": "version: ["})
    start, *rest = each_hook(repo, GOOD)
    assert "The policy is broken" in json.loads(start)["hookSpecificOutput"]["additionalContext"] and not any(rest)
    assert "1 fault in the last day" in repo.run("doctor", "--repository-only", code=1).out


@pytest.mark.faults("locked by another process", "ran out of time")
def test_a_locked_database_and_a_stdin_that_never_ends(repo):
    repo.session("s")
    lock = sqlite3.connect(repo.state / "state.db", isolation_level=None)
    lock.execute("BEGIN EXCLUSIVE")
    hooks = []
    for event in (*EVENTS, "start"):
        command = [MAJORDOMUS, "capture", "session", "--provider", "claude-code", "--event", event]
        hooks.append(subprocess.Popen(command, cwd=repo.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    for hook in hooks[:-1]:
        hook.stdin.write(json.dumps(GOOD).encode())
        hook.stdin.close()
    assert [(hook.wait(60), hook.stdout.read()) for hook in hooks] == [(0, b"")] * len(hooks)
    lock.close()
    assert "locked by another process" in repo.faults() and "ran out of time" in repo.faults()


def test_a_read_only_database_can_be_read_and_a_write_says_what_to_do(repo):
    session = repo.session("s")
    repo.insists_on_server = False  # Its socket will be read-only too.
    with repo.read_only(repo.state):
        assert each_hook(repo, GOOD) == [""] * len(EVENTS)
        assert repo.peers()["s"]["attached"] and "Git: " in session.run("context").out
        assert "MCP tool `announce` does the same" in repo.refusal("announce", "x", "--scope", "src", session="s")
        assert "needs approval" in repo.refusal("evidence", "record")


@pytest.mark.no_server
def test_reads_work_where_no_database_can_be_made(repo):
    with repo.read_only(repo / ".git"):
        assert repo.peers() == {}


@pytest.mark.parametrize("offset", [0, 4096])
def test_a_corrupt_database_is_set_aside(repo, offset):
    repo.session("old")
    database = repo.state / "state.db"
    damaged = database.read_bytes()[:offset] + b"garbage!" * 20_000
    database.write_bytes(damaged)
    each_hook(repo, GOOD)
    assert [path.read_bytes() for path in repo.state.glob("state.db.corrupt-*")] == [damaged]
    assert "a corrupt database was set aside" in repo.run("doctor", "--repository-only").out
    assert list(repo.peers()) == ["s"]


@pytest.mark.faults("written by a newer release")
def test_a_database_from_a_newer_release_is_refused_and_not_rewritten(repo):
    repo.session("old")
    repo.sql("PRAGMA user_version = 99")
    before = (repo.state / "state.db").read_bytes()
    assert each_hook(repo, GOOD) == [""] * len(EVENTS)
    assert "written by a newer release (schema 99); upgrade" in repo.refusal("peers")
    assert (repo.state / "state.db").read_bytes() == before


def test_64_starts_at_once_on_a_new_repository(repo):
    repo.run("prompt", "render", "session-start")
    with ThreadPoolExecutor(64) as pool:
        briefings = list(pool.map(lambda number: Session(repo, f"s{number}").told("start"), range(64)))
    assert not repo.faults()
    assert all(briefings) and len(repo.peers()) == 64


def test_32_sessions_make_50_edits_each_at_once(repo):
    """Each is a process that calls the hook's function 50 times, which contends harder than 1,600 start-ups."""
    script = """
import io, json, sys
from majordomus.capture import capture
for number in range(50):
    payload = {"session_id": sys.argv[1], "cwd": ".", "tool_input": {"file_path": f"{sys.argv[1]}/{number}.py"}}
    sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
    capture("claude-code", "edit")
"""
    agents = [subprocess.Popen([sys.executable, "-c", script, f"s{number}"], cwd=repo.root) for number in range(32)]
    assert [agent.wait() for agent in agents] == [0] * 32
    assert (repo.sql("SELECT count(*) FROM edits"), repo.faults()) == ([(1600,)], "")


@pytest.mark.no_server
def test_killed_before_each_statement_the_database_stays_whole(repo):
    script = """
import os, sqlite3, sys
from majordomus.capture import capture
left, connect = [int(sys.argv[1])], sqlite3.connect
def trace(sql):
    left[0] -= not sql.startswith(("SELECT", "PRAGMA foreign"))
    if left[0] < 0:
        os.kill(os.getpid(), 9)
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(trace)
    return connection
sqlite3.connect = traced
capture("claude-code", "start")
"""
    for step in range(200):
        for path in repo.state.glob("state.db*"):
            path.unlink()
        run = subprocess.run(
            [sys.executable, "-c", script, str(step)],
            cwd=repo.root,
            input=json.dumps(GOOD).encode(),
            capture_output=True,
        )
        assert repo.sql("PRAGMA integrity_check") == [("ok",)]
        if run.returncode != -signal.SIGKILL:
            break
        assert Session(repo, "s").told("start")
    assert 20 < step < 199 and not repo.faults()


@pytest.mark.no_server
def test_it_takes_nothing_from_inherited_variables_and_runs_nothing_of_the_repositorys(repo, monkeypatch):
    repo.write(
        {"json.py": "open('ran', 'w')", "majordomus/__init__.py": "open('ran', 'w')", "monitor": "#!/bin/sh\ntouch ran"}
    )
    (repo / "monitor").chmod(0o755)
    repo.git("config", "core.fsmonitor", "./monitor")
    repo.policy("session: {}")
    monkeypatch.setenv("MAJORDOMUS_ROOT", os.environ["HOME"])
    monkeypatch.setenv("MAJORDOMUS_SESSION", "other")
    assert "You are claude-code:s. Server: starting" in repo.session("s").briefing
    assert repo.json("serve", "ensure")["state"] == "ready"
    assert not (repo / "ran").exists()
