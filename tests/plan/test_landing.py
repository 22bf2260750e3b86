"""`land`."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.plan.steps import complete, squash, states, take_next
from tests.support import MAJORDOMUS, eventually


def verify_with(repo, command, *more):
    repo.policy(f"commands: {{test: '{command}'}}", "verification: {commands: [test]}", *more)
    repo.commit()


def done_in(repo, branch, path):
    """A worktree whose session has completed a task, and is still there."""
    worker = repo.worktree(branch).session(branch)
    worker.announce(f"work on {branch}", path)
    complete(worker, path)
    return worker


def move_trunk(repo, name="other.txt"):
    repo.write({name: "on the trunk\n"})
    repo.commit()


def position(checkout):
    return checkout.git("status", "--porcelain=2", "--branch"), checkout.git("rev-parse", "main"), checkout.snapshot()


def run_names(repo):
    return [run["name"] for run in repo.json("run", "list")["runs"]]


def test_it_lands_beside_unrelated_uncommitted_work(repo):
    verify_with(repo, "test -e src/app.py")
    feature = done_in(repo, "feature", "src/app.py").repo
    move_trunk(repo)
    repo.write({"docs/guide.md": "mine\n", "staged.txt": "x", "new.txt": "x"})
    repo.git("add", "staged.txt")
    repo.git("config", "merge.autoStash", "true")
    repo.git("config", "merge.ff", "only")
    dirty, before = repo.git("status", "--porcelain"), feature.git("rev-parse", "HEAD")
    assert "Task 1 has landed." in repo.run("land").out
    assert repo.read("src/app.py") == "src/app.py by feature\n" and repo.git("status", "--porcelain") == dirty
    assert feature.git("branch", "--show-current") == "feature" and feature.git("rev-parse", "HEAD^1") == before
    assert feature.git("rev-parse", "HEAD") == repo.git("rev-parse", "main")
    assert (states(repo), run_names(repo)) == ({1: "landed"}, ["test", "test"])
    assert "landed already" in repo.run("land", 1).out


def test_with_the_trunk_checked_out_nowhere_an_identical_tree_is_not_tested_again(repo):
    verify_with(repo, "true")
    feature = done_in(repo, "feature", "src/app.py").repo
    repo.git("switch", "-qc", "elsewhere")
    assert "passed on this very tree" in feature.run("land").out
    assert repo.git("rev-parse", "main") == feature.git("rev-parse", "HEAD") and run_names(repo) == ["test"]
    assert repo.git("status", "--porcelain") == ""


def test_two_that_fail_together_queue_and_only_one_lands(repo):
    verify_with(repo, "sleep 1; echo BOTH-HERE; ! test -e src/a -a -e src/b")
    workers = [done_in(repo, name, f"src/{name}") for name in "ab"]
    move_trunk(repo)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda number: repo.run("land", number, code=None), (1, 2)))
    assert sorted(result.returncode for result in results) == [0, 1]
    assert (
        sorted(states(repo).values()) == ["landed", "paused"] and (repo / "src/a").exists() != (repo / "src/b").exists()
    )
    loser = next(index for index, result in enumerate(results) if result.returncode)
    assert "BOTH-HERE" in results[loser].out
    assert "majordomus run show" in workers[loser].told("prompt")


def test_a_conflict_changes_nothing_and_reopens_the_task_until_it_is_mended(repo):
    worker = done_in(repo, "feature", "src/app.py")
    move_trunk(repo, "src/app.py")
    before = position(repo), position(worker.repo)
    assert "conflicts with main in src/app.py" in repo.run("land", 1, code=1).out
    assert (position(repo), position(worker.repo)) == before and states(repo) == {1: "paused"}
    assert "conflicts with main in src/app.py" in worker.told("prompt")
    worker.hook("end")
    taker = worker.repo.session("taker")
    assert "conflicts with main in src/app.py" in taker.briefing and "Ask the user" not in taker.briefing
    assert "conflicts with main" in " ".join(take_next(taker)["task"]["remarks"])
    worker.repo.git("merge", "-q", "-X", "ours", "--no-edit", "main")
    taker.run("finish", "--outcome", "completed")
    repo.run("land", 1)
    assert repo.read("src/app.py") == "src/app.py by feature\n"


def test_a_blocking_rule_is_checked_on_the_merge(repo):
    repo.write({".ai/repo/rules/alone.md": "---\nclass: blocking\npaths: src\ncheck: '! test -e other.txt'\n---\nx"})
    repo.commit()
    done_in(repo, "feature", "src/app.py")
    move_trunk(repo)
    assert "rule alone" in repo.run("land", code=1).out and states(repo) == {1: "paused"}


def test_a_trunk_that_moves_during_the_tests_is_merged_again(repo, tmp_path):
    once = tmp_path / "once"
    verify_with(repo, 'if rm "$ONCE"; then git -C "$TRUNK" commit -q --allow-empty -m meanwhile; fi')
    done_in(repo, "feature", "src/app.py")
    move_trunk(repo)
    once.touch()
    repo.run("land", env={"ONCE": str(once), "TRUNK": str(repo.root)})
    assert "meanwhile" in repo.git("log", "--format=%s") and states(repo) == {1: "landed"}


def uncommitted(repo, worker):
    worker.repo.write({"scratch.txt": "x"})
    return "uncommitted changes in scratch.txt"


def another_session(repo, worker):
    worker.repo.session("visitor")
    return "claude-code:visitor is at work"


def mid_rebase(repo, worker):
    subprocess.run(["git", "rebase", "-q", "--exec", "false", "main"], cwd=worker.repo.root, capture_output=True)
    return "a rebase is under way"


def the_same_file_changed_on_the_trunk(repo, worker):
    repo.write({"src/new.py": "mine\n"})
    return "uncommitted changes in src/new.py"


def an_ignored_file_on_the_trunk(repo, worker):
    repo.write({".git/info/exclude": "src/new.py\n", "src/new.py": "precious\n"})
    return "would overwrite src/new.py"


def an_ignored_file_in_the_worktree(repo, worker):
    repo.write({".git/info/exclude": "other.txt\n"})
    worker.repo.write({"other.txt": "precious\n"})
    return "would overwrite other.txt"


def unfinished_work_on_the_branch(repo, worker):
    worker.announce("more", "docs")
    worker.edit("docs/guide.md")
    worker.repo.commit()
    worker.run("task", "release", 2)
    return "unfinished work of task 2"


def work_that_was_reset_away(repo, worker):
    worker.repo.git("reset", "-q", "--hard", "HEAD~")
    return "does not hold the work"


@pytest.mark.parametrize(
    "obstacle",
    [
        uncommitted,
        another_session,
        mid_rebase,
        the_same_file_changed_on_the_trunk,
        an_ignored_file_on_the_trunk,
        an_ignored_file_in_the_worktree,
        unfinished_work_on_the_branch,
        work_that_was_reset_away,
    ],
)
def test_a_refusal_leaves_all_as_it_was(repo, obstacle):
    worker = done_in(repo, "feature", "src/new.py")
    move_trunk(repo)
    reason = obstacle(repo, worker)
    before = position(repo), position(worker.repo)
    assert reason in repo.refusal("land", 1)
    assert (position(repo), position(worker.repo)) == before and states(repo)[1] == "done"


def test_a_locked_worktree_lands_and_a_removed_one_is_made_again(repo):
    locked, removed = (done_in(repo, name, f"src/{name}") for name in ("locked", "removed"))
    repo.git("worktree", "lock", locked.repo.root)
    removed.hook("end")
    repo.git("worktree", "remove", removed.repo.root)
    assert "name one of" in repo.refusal("land")
    repo.run("land", 1)
    repo.follow(repo.refusal("land"))
    repo.run("land")
    assert states(repo) == {1: "landed", 2: "landed"}


def test_a_submodule_is_never_tested_at_the_wrong_commit(repo, tmp_path):
    library = repo.create(tmp_path / "library")
    library.commit()
    local = ("-c", "protocol.file.allow=always")
    repo.git(*local, "submodule", "add", "-q", library.root, "lib")
    repo.commit()
    feature = done_in(repo, "feature", "src/app.py").repo
    feature.git(*local, "submodule", "update", "-q", "--init")
    library.commit("second")
    repo.git(*local, "submodule", "update", "-q", "--remote")
    repo.commit()
    before = position(feature)
    assert "git submodule update" in repo.refusal("land") and position(feature) == before
    feature.git("merge", "-q", "--no-edit", "main")
    feature.git(*local, "submodule", "update", "-q")
    repo.run("land")
    assert states(repo) == {1: "landed"}


def test_after_a_squash_by_pull_request_there_is_nothing_to_do(repo):
    done_in(repo, "feature", "src/app.py")
    forge = repo.clone()
    repo.git("remote", "add", "origin", forge.root)
    squash(forge, "origin/feature")
    repo.git("fetch", "-q")
    before = position(repo)
    assert "landed already" in repo.run("land", 1).out and position(repo) == before


def test_an_agent_lands_only_its_own_task_and_only_where_the_policy_says(repo):
    first = repo.worktree("first").session("first")
    first.announce("work", "src")
    assert "leave landing to your user" in complete(first, "src/app.py")
    assert "left to a person" in first.run("land", code=1).err
    verify_with(repo, "true", "coordination: {agents_land: true}")
    second = repo.worktree("second").session("second")
    second.announce("work", "docs")
    assert "`majordomus land 2`" in complete(second, "docs/guide.md")
    assert "not yours" in second.run("land", 1, code=1).err
    second.run("land")
    assert states(repo) == {1: "done", 2: "landed"}


@pytest.mark.parametrize("step", ["checkout --quiet --detach", "--no-rerere", "THE-TESTS", "--ff-only", "update-ref"])
@pytest.mark.parametrize("when", ["before", "after"])
def test_killed_at_any_step_the_trunk_is_whole_and_the_next_command_mends_the_rest(repo, tmp_path, step, when):
    verify_with(repo, "git version THE-TESTS")
    feature = done_in(repo, "feature", "src/app.py").repo
    move_trunk(repo)
    old, tip = repo.git("rev-parse", "main"), feature.git("rev-parse", "HEAD")
    killer, real = tmp_path / "bin" / "git", shutil.which("git")
    killer.parent.mkdir()
    first = f'{real} "$@"; ' if when == "after" else ""
    killer.write_text(
        f'#!/bin/sh\ncase "$*" in *"{step}"*) {first}kill -9 "$LANDING"; exit 1;; esac\nexec {real} "$@"\n'
    )
    killer.chmod(0o755)
    variables = os.environ | {"PATH": f"{killer.parent}:{os.environ['PATH']}"}
    command = ["sh", "-c", 'LANDING=$$ exec "$0" land', MAJORDOMUS]
    assert subprocess.run(command, cwd=repo.root, env=variables, capture_output=True).returncode == -signal.SIGKILL
    assert repo.git("status", "--porcelain") == ""
    eventually(lambda: repo.run("task", "list") and not (repo.state / "landing.json").exists())
    assert feature.git("status", "--porcelain", "--branch") == "## feature"
    if step in ("--ff-only", "update-ref"):
        assert feature.git("rev-parse", "HEAD") == repo.git("rev-parse", "main") != old
        assert states(repo) == {1: "landed"}
    else:
        assert (repo.git("rev-parse", "main"), feature.git("rev-parse", "HEAD")) == (old, tip)
        repo.run("land")
    assert repo.read("src/app.py") == "src/app.py by feature\n"


def test_a_checkout_that_had_a_tasks_work_lacks_what_is_added_after_a_reopening(repo):
    worker = done_in(repo, "feature", "src/app.py")
    repo.run("task", "add", "Build on it", "--after", 1)
    stacked = worker.repo.worktree("stacked")
    assert states(stacked)[2] == "ready"
    worker.run("announce", "--task", 1)
    worker.edit("src/app.py", "more\n")
    worker.repo.commit()
    worker.run("finish", "--outcome", "completed")
    assert states(stacked) == {1: "done", 2: "waiting"}
