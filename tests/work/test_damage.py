"""A damaged database loses only what was on the damaged page."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from majordomus.capabilities.hooks import session_event
from majordomus.capabilities.place import Place
from majordomus.continuity import histories
from majordomus.messages import inbox
from majordomus.notes import decisions, handovers, questions
from majordomus.providers import AGENTS
from majordomus.providers.events import Event, Origin
from majordomus.sessions import records as sessions
from majordomus.sessions import subagents, tool_calls
from majordomus.state import facts
from majordomus.state.database import Database
from majordomus.state.search_schema import is_of_the_index
from majordomus.tasks import announcing
from majordomus.tasks.plan import Plan
from tests.support import Session
from tests.work.remotes import workspace

PAGE = 4096
TOLD = "The database was damaged"


@pytest.fixture
def sound(repo):
    """The bytes of a database with rows in every table, trees of two levels, long rows and free pages."""
    repo.session("first").edit("src/app.py")
    space = workspace(repo)
    with space.db as db:
        for number in range(40):
            session = sessions.attach(space, "codex", f"s{number}", None, False)
            request = announcing.Request(f"task {number}", [f"area{number}/{one}" for one in range(6)], 0, 0)
            task = announcing.announce(Plan(space), session, request, "null").task
            histories.of(db, task, "clone")
            decisions.decide(space, session, decisions.Choice(f"decision {number}", "why " * 40))
            questions.ask(space, session, number + 1, f"question {number}")
            state = "é" * 6000 if number in (7, 39) else "state " * 60
            texts = {"objective": "aim", "current_state": state, "next_action": f"NEXT-{number}"}
            handovers.hand_over(space, session, number + 1, texts)
        db.run("INSERT INTO notices VALUES (1, 'subject', NULL)")
        inbox.send_news(db, "news", session_id=2)
        subagents.start(db, 1, "helper", is_named=True)
        tool_calls.begin(db, tool_calls.RecordedCall(1, "call", "command", "", "", space.root, 1, 2))
        db.run("INSERT INTO outcomes VALUES ('promise', 'digest', 1, 'head', 1, 1)")
        db.run("INSERT INTO runs VALUES (1, 'test', 'true', 'run', 'me', '/', 'tree', 1, 'passed', 0, 0, 'tree', 2)")
        facts.remember(db, "long", "x" * 5000)
        decisions.decide(space, None, decisions.Choice("deleted", "x" * 15_000))
    space.db.run("DELETE FROM decisions WHERE what = 'deleted'")
    space.db.close()
    return (repo.state / "state.db").read_bytes()


def damage(repo, sound, page, filler=b"\0"):
    for copy in repo.state.glob("state.db?*"):
        copy.unlink()
    (repo.state / "state.db").write_bytes(sound[: (page - 1) * PAGE] + (filler * PAGE)[:PAGE] + sound[page * PAGE :])


def contents(repo):
    with contextlib.closing(sqlite3.connect(repo.state / "state.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        found = {name: set(db.execute(f"SELECT * FROM {name}")) for name in names if not is_of_the_index(name)}
        db.execute("INSERT INTO search (search) VALUES ('integrity-check')")
        indexed = ("sessions", "tasks", "handovers", "decisions", "questions")
        assert db.execute("SELECT count(*) FROM search").fetchone()[0] == sum(len(found[name]) for name in indexed)
    return found | {"facts": {row for row in found["facts"] if row[0] != "damage"}}


def rows_on(sound, page):
    """At most how many rows a page held. One in the middle of a long row has no count of its own."""
    start = (page - 1) * PAGE
    return {2: 1, 10: 1, 13: 1, 5: 0}.get(sound[start], 0) * int.from_bytes(sound[start + 3 : start + 5])


def root_of(repo, name):
    return repo.sql("SELECT rootpage FROM sqlite_master WHERE name = ?", name)[0][0]


def test_whichever_page_is_zeroed_the_rows_of_the_others_are_carried_over(repo, sound):
    before = contents(repo)
    dependants = {
        "sessions": {"baselines", "edits", "notices", "stints", "subagents", "tool_calls"},
        "tasks": {"claims", "stints"},
    }
    assert all(before.values()) and len(sound) > 50 * PAGE
    for page in range(1, len(sound) // PAGE + 1):
        damage(repo, sound, page)
        Database(str(repo.state)).verify()
        after = contents(repo)
        lost = {name: before[name] - after[name] for name in before if before[name] - after[name]}
        for name in [dependant for parent in lost for dependant in dependants.get(parent, ())]:
            lost.pop(name, None)
        is_in_a_long_row = page > 1 and sound[(page - 1) * PAGE] == 0
        assert sum(map(len, lost.values())) <= (1 if is_in_a_long_row else rows_on(sound, page)), (page, list(lost))
        for name in ("tasks", "handovers", "decisions", "questions"):
            assert {row[0] for row in after[name]} <= {row[0] for row in before[name]}
            assert name not in lost or name in repo.sql("SELECT value FROM facts WHERE name = 'damage'")[0][0]
        assert not is_in_a_long_row or len(after["handovers"]) == 40


@pytest.mark.parametrize("filler", [b"\0", b"\r\xff"], ids=["zeros", "garbage that starts like a leaf"])
def test_whichever_page_is_damaged_a_start_is_briefed_and_told_of_any_repair(repo, sound, filler):
    with_the_handover = 0
    pages = range(1, len(sound) // PAGE + 1)
    for page in pages:
        damage(repo, sound, page, filler)
        space = workspace(repo)
        briefing = session_event(
            Place(space.root, "hook"),
            AGENTS["claude-code"],
            Event("start", f"reader{page}", "."),
            Origin(os.getppid(), ".", {}),
            call_id="",
            wired_for="claude-code",
            look_later=lambda _: None,
            patience=5,
            strayed=False,
        ).text
        space.db.close()
        assert "Next Action" in briefing and (TOLD in briefing) == any(repo.state.glob("state.db.corrupt-*")), page
        with_the_handover += "NEXT-39" in briefing
    # It goes with its own three pages or its task's. A page of sessions frees other tasks, which then come first.
    assert with_the_handover >= len(pages) - 8


@pytest.mark.parametrize("provider", ["claude-code", "gemini"])
def test_the_next_briefing_says_so_once(repo, sound, provider):
    damage(repo, sound, root_of(repo, "handovers"))
    assert TOLD in repo.run("context").out
    first, second = (repo.session(name, provider).briefing for name in "ab")
    assert TOLD in first and "NEXT-39" in first and TOLD not in second and "NEXT-39" in second
    assert repo.json("decision", "new", "--why", "x")["id"] == 42


def test_a_command_whose_transaction_met_the_damage_works_when_run_again(repo, sound):
    damage(repo, sound, root_of(repo, "decisions_by_time"))
    assert "run the command again" in repo.refusal("decision", "new", "--why", "x")
    repo.run("decision", "new", "--why", "x")
    assert len(contents(repo)["decisions"]) == 41


def test_a_file_that_was_cut_short_keeps_what_is_left(repo, sound):
    (repo.state / "state.db").write_bytes(sound[: -5 * PAGE - 100])
    assert TOLD in repo.session("reader").briefing and len(contents(repo)["handovers"]) > 25


def test_a_nul_in_a_note_is_not_taken_for_damage(repo):
    repo.run("handover", stdin="Objective: a\nCurrent State: b\nNext Action: c\0")
    assert TOLD not in repo.session("reader").briefing


@pytest.mark.parametrize("tree", [None, "handovers_by_branch"])
def test_hooks_that_meet_it_together_repair_it_once_and_lose_no_write(repo, sound, tree):
    damage(repo, sound, root_of(repo, tree) if tree else 1)
    with ThreadPoolExecutor(8) as pool:
        briefings = list(pool.map(lambda number: Session(repo, f"new{number}").told("start"), range(8)))
    assert all("NEXT-39" in one for one in briefings) and any(TOLD in one for one in briefings)
    assert len(contents(repo)["sessions"]) == 49 and len(list(repo.state.glob("state.db.corrupt-*"))) == 1


def test_a_repair_that_is_killed_at_any_step_is_finished_by_the_next(repo, sound):
    script = """
import os, sys
from majordomus.capture import capture
left = int(sys.argv[1])
def before_each_call(frame, event, _):
    global left
    if event == "c_call" and frame.f_code.co_filename.endswith(("repair.py", "files.py")):
        left -= "majordomus.state.repair" in sys.modules
        if left < 0:
            os.kill(os.getpid(), 9)
sys.setprofile(before_each_call)
capture("claude-code", "start")
"""
    before = contents(repo)["handovers"]
    for step in range(0, 200, 2):
        damage(repo, sound, 1)
        payload = json.dumps({"session_id": "killed"}).encode()
        command = [sys.executable, "-c", script, str(step)]
        run = subprocess.run(command, cwd=repo.root, input=payload, capture_output=True)
        Database(str(repo.state)).verify()
        assert contents(repo)["handovers"] == before
        if run.returncode != -signal.SIGKILL:
            break
    assert 20 < step < 198
