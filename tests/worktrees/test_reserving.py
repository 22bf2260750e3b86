"""`worktree create --task`."""

import os

import pytest

from tests.plan.steps import add, complete, take_next
from tests.worktrees.steps import create


def test_it_starts_at_the_trunk_and_only_its_agent_is_offered_it(repo):
    for intent in "abc":
        add(repo, intent, "--scope", intent)
    repo.git("switch", "-qc", "elsewhere")
    repo.commit()
    first, third = create(repo, "first", "--task", 1), create(repo, "third", "--task", 3)
    assert first.git("rev-parse", "HEAD") == repo.git("rev-parse", "main")
    assert "reserved for" in repo.run("task", "list").out
    there, here = third.session("there"), repo.session("here")
    assert "Owed: ready task 3, reserved for this worktree" in there.briefing and "Owed: ready task 2" in here.briefing
    assert [take_next(one)["task"]["id"] for one in (there, here)] == [3, 2]
    assert "Task 1 is ready: reserved for" in take_next(repo.session("late"))["reason"]
    assert [one["reserved_for"] for one in repo.json("task", "list")["tasks"]] == [None, None, str(first.root)]


def test_nothing_is_taken_in_its_place_while_it_waits(repo):
    add(repo, "first", "--scope", "src")
    add(repo, "second", "--after", 1)
    add(repo, "other", "--scope", "docs")
    there, here = create(repo, "x", "--task", 2).session("there"), repo.session("here")
    assert "Nothing is owed here yet: waiting task 2" in there.briefing
    assert "Task 2, which this worktree was made for, is waiting: waits for 1" in take_next(there)["reason"]
    take_next(here)
    complete(here, "src/app.py")
    assert take_next(there)["task"]["id"] == 2


def test_it_comes_after_the_paused_task_and_minds_overlaps(repo):
    add(repo, "reserved", "--scope", "src")
    there = create(repo, "x", "--task", 1).session("there")
    there.announce("begun", "docs")
    there.run("task", "release", 2)
    assert take_next(there)["task"]["id"] == 2
    there.run("task", "drop", 2)
    repo.session("here").announce("rival", "src")
    assert "overlaps task 3" in take_next(there)["reason"]


@pytest.mark.parametrize("way", ["remove", "git", "take", "drop"])
def test_what_ends_it(repo, way):
    add(repo, "a")
    made = create(repo, "x", "--task", 1)
    if way == "git":
        repo.git("worktree", "remove", made.root)
    else:
        commands = {"remove": "worktree remove x", "take": "announce --task 1", "drop": "task drop 1"}
        repo.run(*commands[way].split())
    assert repo.json("task", "show", 1)["task"]["reserved_for"] is None
    if not made.root.exists():
        create(repo, "x")
        assert take_next(repo.session("s"))["task"]["id"] == 1


def test_a_task_that_cannot_be_reserved_is_refused_before_anything_is_made(repo):
    repo.run("task", "drop", add(repo, "dropped"))
    repo.session("s").announce("held", "src")
    made = create(repo, "first", "--task", add(repo, "reserved"))
    for number, cause in enumerate(["no task 0", "it was dropped", "is working on", "is reserved for"]):
        assert cause in repo.refusal("worktree", "create", "x", "--task", number)
    assert os.listdir(made.root.parent) == ["first"] and not repo.git("branch", "--list", "x")
