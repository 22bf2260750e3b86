"""The database and the published ref of release 0.1.0, under today's command line."""

import json
import os

import pytest

from tests.support import Repo

GUARANTEES = "guarantees:\n  - {id: holds, statement: It holds., files: [docs], test: 'true'}\n"


def fields(records, *keys):
    return sorted(tuple(str(record[key]) for key in keys) for record in records)


@pytest.fixture
def used(bare, old, tmp_path):
    """A repository with a day's work by the old release, published to `origin`."""

    def hook(session, event, **payload):
        text = json.dumps({"session_id": session, "cwd": str(bare.root), **payload})
        arguments = ("capture", "session", "--provider", "claude-code", "--event", event)
        old(bare, *arguments, stdin=text, env={"CLAUDE_PID": str(os.getpid())})

    def typed_by(session, *arguments):
        return old(bare, *arguments, env={"MAJORDOMUS_SESSION": session})

    bare.write({"src/app.py": "one\n", "docs/guide.md": "one\n"})
    old(bare, "init", "--provider", "claude-code")
    bare.policy("session: {ensure_server_on_start: false}")
    bare.write({".ai/repo/guarantees.yaml": GUARANTEES})
    bare.commit()
    bare.git("clone", "-q", "--bare", ".", tmp_path / "remote.git")
    bare.git("remote", "add", "origin", tmp_path / "remote.git")

    hook("silent", "start", source="startup")
    typed_by("silent", "announce", "SILENT-TASK", "--scope", "lib")
    hook("silent", "edit", tool_input={"file_path": str(bare / "lib/new.py")})
    bare.write({"lib/new.py": "new\n"})
    hook("silent", "end", reason="other")

    hook("author", "start", source="startup")
    typed_by("author", "announce", "AUTHORED-TASK", "--scope", "src", "db/*.sql")
    typed_by("author", "decision", "THE-DECISION é", "--why", "THE-REASON")
    typed_by("author", "question", "add", "ANSWERED-QUESTION")
    typed_by("author", "question", "add", "OPEN-QUESTION")
    old(bare, "question", "answer", 1, "THE-ANSWER")
    typed_by("author", "handover", "--objective", "THE-AIM", "--state", "THE-STATE", "--next", "THE-NEXT-ACTION")
    hook("author", "end", reason="other")
    old(bare, "evidence", "record")
    old(bare, "continuity", "publish", "--remote", "origin")
    return bare


def published_refs(repo):
    return [line.split()[1] for line in repo.git("ls-remote", "origin", "refs/majordomus/*").splitlines()]


def assert_has_the_days_work(repo):
    assert fields(repo.json("peers")["tasks"], "intent") == [("AUTHORED-TASK",), ("SILENT-TASK",)]
    assert sorted(sorted(task["scope"]) for task in repo.json("peers")["tasks"]) == [["db/*.sql", "src"], ["lib"]]
    assert fields(repo.json("decision")["decisions"], "what", "why") == [("THE-DECISION é", "THE-REASON")]
    assert "OPEN-QUESTION" in [one["question"] for one in repo.json("question", "list")["questions"]]
    handovers = repo.json("handover", "--show")["handovers"]
    assert ("THE-AIM", "THE-STATE", "THE-NEXT-ACTION") in fields(handovers, "objective", "current_state", "next_action")
    assert "THE-NEXT-ACTION" in repo.session("reader").briefing


def test_the_database_opens_whole(used):
    assert fields(used.json("session", "list")["sessions"], "session") == [("author",), ("silent",)]
    (derived,) = used.json("session", "show", "silent")["handovers"]
    assert derived["derived"] and derived["changed_files"] == ["lib/new.py"]
    story = used.json("session", "show", "author")
    assert [one["derived"] for one in story["handovers"]] == [False] and "Majordomus briefing" in story["told"]
    assert ("ANSWERED-QUESTION", "THE-ANSWER") in fields(story["questions"], "question", "answer")
    assert fields(used.json("evidence", "show")["guarantees"], "id", "verdict") == [("holds", "proven")]
    assert_has_the_days_work(used)
    used.run("decision", "A-NEW-ONE", "--why", "it can still be written")
    assert len(used.json("decision")["decisions"]) == 2


@pytest.mark.parametrize("republished", [False, True])
def test_the_published_ref_reaches_another_clone(used, tmp_path, republished):
    refs = published_refs(used)
    if republished:
        used.run("continuity", "publish")
    assert published_refs(used) == refs and len(refs) == 1
    used.git("clone", "-q", tmp_path / "remote.git", tmp_path / "other")
    other = Repo(tmp_path / "other")
    other.run("continuity", "resume", "--remote", "origin")
    assert_has_the_days_work(other)


def test_the_clone_still_owns_its_ref(used):
    assert published_refs(used)
    used.run("continuity", "unpublish")
    assert not published_refs(used)


@pytest.mark.parametrize("outcome", ["partial", "blocked"])
def test_a_handover_that_was_wrongly_settled_is_owed_again(bare, old, outcome):
    old(bare, "init", "--provider", "claude-code")
    bare.commit()
    old(bare, "announce", "billing", "--scope", "src")
    old(bare, "handover", "--objective", "billing", "--state", "half done", "--next", "THE-NEXT-ACTION")
    old(bare, "finish", "--outcome", outcome)
    old(bare, "announce", "a typo", "--scope", "docs")
    old(bare, "finish", "--outcome", "completed")
    assert "nothing is owed" in old(bare, "context")
    assert 'Next Action: "THE-NEXT-ACTION"' in bare.run("context").out
    states = [task["state"] for task in bare.json("task", "list", "--all")["tasks"]]
    assert states == ["paused" if outcome == "partial" else "blocked", "landed"]
