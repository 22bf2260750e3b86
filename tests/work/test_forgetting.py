import contextlib
import sqlite3
import subprocess

import pytest

from majordomus.capabilities.registry import capabilities
from tests.work.remotes import follow, published, sync

WORDS = "PRIVATE-WORDS"
KINDS = ["handover", "decision", "question", "task"]


def places_that_hold_it(repo):
    found = [path.name for path in repo.state.rglob("*") if path.is_file() and WORDS.encode() in path.read_bytes()]
    objects = subprocess.check_output(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=repo.root)
    return [*found, "git"] if WORDS.encode() in objects else found


def write_down(repo, kind):
    """The first record of its kind, quoted wherever one can be."""
    author = repo.session("author")
    if kind == "handover":
        author.run("handover", "--objective", WORDS, "--state", f"{WORDS} " * 1000, "--next", WORDS)
    elif kind == "decision":
        author.run("decision", f'"{WORDS}"\nand more', "--why", f"{WORDS} " * 1000)
    elif kind == "question":
        author.run("question", "add", WORDS)
        repo.session("before the answer")
        repo.run("question", "answer", 1, WORDS)
    else:
        author.announce(f"{WORDS} at first", "src", WORDS)
        repo.session("before the rewording")
        author.announce(WORDS, "src", WORDS)
        peer = repo.session("peer", "gemini")
        peer.hook("edit", tool_input={"file_path": str(repo / "src/app.py")}, hook_event_name="BeforeTool")
        author.edit("src/new.py")
        author.hook("end")
    assert WORDS in repo.session("reader").briefing


@pytest.mark.parametrize("kind", KINDS)
def test_no_byte_is_left_here_or_in_the_next_publish_from_any_branch(remote, clones, kind):
    a, _ = clones
    write_down(a, kind)
    sync(a)
    a.run("decision", "KEPT", "--why", "x")
    sync(a)
    a.session("late reader")
    a.git("switch", "-qc", "other")
    assert {"state.db", "git", "claude-code-reader.md"} <= set(places_that_hold_it(a))
    out = a.run("forget", kind, 1).out
    assert places_that_hold_it(a) == [] and WORDS not in out
    assert "KEPT" in a.run("session", "context", "late reader").out
    follow(a, out)
    assert WORDS not in str(published(remote)) and "KEPT" in str(published(remote))
    a.git("fsck", "--no-dangling")
    assert "KEPT" in a.session("next").briefing and f"there is no {kind} 1" in a.refusal("forget", kind, 1)


@pytest.mark.parametrize("kind", ["decision", "task"])
def test_a_fetched_record_does_not_come_back(remote, clones, kind):
    a, b = clones
    write_down(a, kind)
    sync(a)
    sync(b)
    assert WORDS in b.session("reader").briefing
    assert "until it is forgotten there" in b.run("forget", kind, 1).out
    assert places_that_hold_it(b) == []
    a.run("decision", "NEW", "--why", "x")
    sync(a)
    sync(b)
    briefing = b.session("next").briefing
    assert "NEW" in briefing and WORDS not in briefing


def test_free_pages_and_the_copy_of_a_damaged_database_are_cleared(repo):
    write_down(repo, "decision")
    database = repo.state / "state.db"
    database.write_bytes(bytes(4096) + database.read_bytes()[4096:])
    assert WORDS in repo.run("decision").out
    with contextlib.closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")  # As most builds of SQLite ran release 0.1.0.
        db.execute("INSERT INTO facts VALUES ('once', ?)", [WORDS * 9000])
        db.execute("DELETE FROM facts WHERE name = 'once'")
    repo.run("forget", "decision", 1)
    assert places_that_hold_it(repo) == []


def test_a_database_that_was_never_salvaged_is_named_and_kept(repo):
    write_down(repo, "decision")
    aside = repo.state / "state.db.corrupt-1"
    aside.write_bytes((repo.state / "state.db").read_bytes())
    assert str(aside) in repo.run("forget", "decision", 1).out and places_that_hold_it(repo) == [aside.name]


def test_objects_that_git_packed_are_named_and_the_users_own_are_left(remote, clones):
    a, _ = clones
    write_down(a, "decision")
    sync(a)
    every_object = a.git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
    pack = ["git", "pack-objects", "-q", ".git/objects/pack/pack"]
    subprocess.run(pack, cwd=a.root, input=f"{every_object}\n", text=True, check=True)
    lost = a.git("commit-tree", "HEAD^{tree}", "-m", "unreachable, and the user's")
    out = a.run("forget", "decision", 1).out
    a.git("cat-file", "-e", lost)
    assert places_that_hold_it(a) == ["git"]
    follow(a, out)
    assert places_that_hold_it(a) == []


def test_when_git_cannot_search_its_objects_that_is_said(remote, clones, failing_git):
    a, _ = clones
    write_down(a, "decision")
    sync(a)
    out = a.run("forget", "decision", 1, env=failing_git("fsck")).out
    assert "could not be searched" in out
    follow(a, out)
    assert places_that_hold_it(a) == []


def test_one_that_stopped_halfway_is_finished_by_running_it_again(repo):
    write_down(repo, "decision")
    obstacle = repo.state / "state.db.corrupt-1"
    obstacle.mkdir()
    repo.refusal("forget", "decision", 1)
    obstacle.rmdir()
    assert "Decision 1 is forgotten" in repo.run("forget", "decision", 1).out


def test_a_session_whose_task_is_forgotten_goes_on(repo):
    session = repo.session("s")
    session.announce("first", "src")
    repo.run("forget", "task", 1)
    assert session.edit("docs/guide.md") == ("", True)
    assert session.announce("second", "docs")["task"]["id"] == 2


def test_it_is_no_tool_and_no_route(repo):
    assert "there is no task 7" in repo.refusal("forget", "task", 7)
    assert "forget" not in [one.name for one in capabilities("http")]
