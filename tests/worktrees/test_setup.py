"""Set-up runs only as a person has approved it."""

import os
import subprocess

import pytest

from tests.support import MAJORDOMUS
from tests.worktrees.steps import create

FIRST = "echo $MAJORDOMUS_WORKTREE_INDEX > ran; echo noise"


def set_policy(repo, install, *more):
    repo.policy(f"commands: {{install: '{install}'}}", f"worktree: {{setup: [{', '.join(['install', *more])}]}}")
    repo.commit()


@pytest.fixture(autouse=True)
def policy(repo):
    set_policy(repo, FIRST)


def test_a_clone_runs_nothing_until_it_is_approved_there(repo):
    repo.run("worktree", "setup", "--approve")
    clone = repo.clone()
    made = create(clone, "a")
    assert not (made / "ran").exists() and FIRST in made.said
    made.run("worktree", "setup", code=1, stdin="y\n")
    assert not (made / "ran").exists()
    clone.follow(made.said)
    assert (made.read("ran"), create(clone, "b").read("ran")) == ("1\n", "2\n")
    assert not clone.git("status", "--porcelain")


def test_approval_is_of_the_resolved_text_in_the_new_checkout(repo):
    other = create(repo, "other")
    repo.run("worktree", "setup", "other", "--approve")
    (other / "ran").unlink()
    set_policy(other, "touch ran changed")
    made = create(repo, "b", "--from", "other")
    assert not (made / "ran").exists() and "touch ran changed" in made.said
    set_policy(repo, FIRST, "touch more")
    assert not (create(repo, "c") / "ran").exists()


def test_an_agent_cannot_approve_but_runs_what_is_approved(repo):
    repo.session("s")
    repo.run("announce", "the person's own", "--scope", "docs")
    made = create(repo, "a", session="s")
    for how in ({"session": "s"}, {"env": {"CLAUDECODE": "1"}}, {"env": {"GEMINI_CLI": "1"}}):
        assert "Only a person" in made.run("worktree", "setup", "--approve", code=1, **how).err
    assert not (made / "ran").exists()
    made.run("worktree", "setup", "--approve")
    assert (create(repo, "b", session="s") / "ran").exists()


@pytest.mark.parametrize(("typed", "runs"), [(b"y\n", True), (b"\n", False)])
def test_a_person_at_a_terminal_is_asked(repo, typed, runs):
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, typed)
        command = [MAJORDOMUS, "worktree", "create", "a"]
        out = subprocess.check_output(command, cwd=repo.root, stdin=terminal, stderr=terminal, text=True, timeout=60)
        assert FIRST.encode() in os.read(keyboard, 4096)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert out == f"{repo.root}-wt/a\n" and os.path.exists(f"{out.strip()}/ran") == runs


def test_a_failure_stops_it_and_says_how_to_repeat_it(repo):
    set_policy(repo, "cat needed", "touch ran")
    repo.run("worktree", "setup", "--approve", code=1)
    made = create(repo, "a")
    assert "The set-up stopped: run 2" in made.said and not (made / "ran").exists()
    made.write({"needed": ""})
    repo.follow(made.said.rpartition("To repeat")[2])
    assert (made / "ran").exists()


def test_a_broken_policy_there_leaves_a_usable_worktree(repo):
    repo.policy("worktree: {setp: []}")
    repo.commit()
    assert "The set-up could not run" in create(repo, "a").said
