"""Runs: starting, watching, and every way in which one ends."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from majordomus.processes import look_up
from majordomus.runs import logs, records, snapshots
from majordomus.state.database import Database
from tests.support import MAJORDOMUS, eventually, needs, unavailable

# It names a child that ignores SIGTERM, and waits for a file.
STUBBORN = "(trap '' TERM; exec sleep 60) & echo $! >.git/child; echo begun; until [ -e .git/go ]; do sleep 0.05; done"


def define(repo, command, *more):
    repo.policy(f"commands: {json.dumps({'it': command})}", *more)


def states(repo):
    return [(run["state"], run["exit_code"]) for run in repo.json("run", "list")["runs"]]


def child_is_gone(repo):
    return not look_up(int(repo.read(".git/child")))


@pytest.fixture
def start(repo):
    """Starts a command in the background, and waits for its first output."""

    def heed():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A suite that runs in the background inherits it as ignored.

    def started(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [MAJORDOMUS, *(arguments or ("run", "start", "it"))]
        process = stack.enter_context(subprocess.Popen(command, cwd=repo.root, bufsize=0, preexec_fn=heed, **pipes))
        stack.callback(process.kill)
        process.first_line = process.stdout.readline()
        return process

    with ExitStack() as stack:
        yield started


def test_a_run_streams_and_is_kept_privately(repo):
    define(repo, "echo out; echo err >&2; exit 3")
    assert repo.run("run", "start", "it", code=3).out == "out\nerr\n"
    assert repo.json("run", "start", "it", code=3)["id"] == 2
    assert states(repo) == [("failed", 3)] * 2 and repo.run("run", "show", 1).out == "out\nerr\n"
    assert {path.stat().st_mode & 0o777 for path in (repo.state / "runs").rglob("*")} == {0o700, 0o600}
    assert "did you mean 'it'" in repo.refusal("run", "start", "itt")
    assert "no run 9" in repo.refusal("run", "show", 9)
    assert "exited 3" in repo.run("run", "cancel", 1).out


def test_it_can_be_followed_and_what_it_leaves_running_is_ended(repo, start):
    define(repo, f"{STUBBORN}; echo last")
    caller, follower = start(), start("run", "show", "1", "--follow")
    assert states(repo) == [("running", None)] and follower.first_line == b"begun\n"
    repo.write({".git/go": ""})
    assert follower.stdout.read() == caller.stdout.read() == b"last\n"
    assert caller.wait(10) == 0 and child_is_gone(repo)


def test_a_daemon_that_holds_the_pipe_keeps_nobody_waiting(repo):
    define(repo, f"{needs('setsid')} sleep 600 & echo $! >.git/child")
    try:
        repo.run("run", "start", "it")
    finally:
        os.kill(int(repo.read(".git/child")), signal.SIGKILL)


@pytest.mark.parametrize("elsewhere", [False, True], ids=["here", "another pid namespace"])
def test_cancelling_ends_the_whole_group(repo, start, elsewhere):
    if elsewhere:
        repo.prefix = [needs("unshare"), "--user", "--map-root-user", "--pid", "--fork"]
        if subprocess.run([*repo.prefix, "true"], check=False).returncode:
            unavailable("a pid namespace")
    define(repo, STUBBORN)
    caller = start()
    assert repo.json("run", "cancel", 1)["state"] == "cancelled"
    assert caller.wait(10) == 1 and child_is_gone(repo)


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 1), (signal.SIGTERM, -signal.SIGTERM)])
def test_a_signal_to_the_caller_cancels(repo, start, number, code):
    define(repo, STUBBORN)
    (caller := start()).send_signal(number)
    assert caller.wait(10) == code and states(repo) == [("cancelled", None)] and child_is_gone(repo)


def test_a_killed_callers_run_is_lost_and_its_processes_end(repo, start):
    define(repo, STUBBORN)
    (caller := start()).kill()
    caller.wait()
    before = (repo.state / "state.db").read_bytes()
    assert states(repo) == [("lost", None)] and repo.run("run", "show", 1, "--follow").out == "begun\n"
    assert "was lost" in repo.run("run", "cancel", 1).out and (repo.state / "state.db").read_bytes() == before
    eventually(lambda: child_is_gone(repo))


def test_the_time_limit_holds_even_if_nobody_reads_the_output(repo, start):
    define(repo, "yes", "runs: {time_limit_minutes: 0.01}")
    assert start().wait(10) == 1
    assert states(repo) == [("failed", None)] and "timed out" in repo.run("run", "show", 1).err


@pytest.mark.parametrize("redirection", ["| head -1", ">&-", ">&- 2>&-"])
def test_a_closed_output_does_not_end_the_run(repo, redirection):
    define(repo, "seq 100000")
    line = f"{shlex.quote(MAJORDOMUS)} run start it {redirection}"
    done = subprocess.run(line, shell=True, cwd=repo.root, capture_output=True, check=True)
    assert b"unexpected" not in done.stderr
    assert states(repo) == [("passed", 0)] and repo.run("run", "show", 1).out.endswith("\n100000\n")


def test_a_log_is_shown_without_escapes_or_stray_bytes(repo):
    define(repo, r"printf '\033[31mred\033[0m\033]0;title\007 \377\033c\r\n' >.git/raw; cat .git/raw")
    subprocess.run([MAJORDOMUS, "run", "start", "it"], cwd=repo.root, capture_output=True, check=True)
    assert repo.run("run", "show", 1).out == "red \ufffd\ufffdc\n"


def test_a_gigabyte_of_output_costs_little_memory_and_leaves_its_tail(repo):
    define(repo, "yes 0123456789 | head -c 1073741824; echo the end")
    gauge = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output([sys.executable, "-c", gauge, MAJORDOMUS, "run", "start", "it"], cwd=repo.root)
    assert int(peak) * (1 if sys.platform == "darwin" else 1024) < 100e6
    assert logs.LIMIT / 2 <= sum(path.stat().st_size for path in (repo.state / "runs/1").iterdir()) <= logs.LIMIT
    shown = repo.json("run", "show", 1)
    assert shown["output"].endswith("the end\n") and shown["skipped_bytes"] + len(shown["output"]) == 2**30 + 8


def test_a_sandbox_can_check_and_watch_but_not_cancel(repo, start):
    define(repo, STUBBORN)
    repo.write({".ai/repo/rules/r.md": "---\nclass: blocking\ncheck: echo WHY; false\n---\nx"})
    start()
    with repo.read_only(repo.state):
        done = repo.run("check", code=1)
        assert "exited 1; its output is above" in done.out and "\nWHY\n" in done.err
        assert states(repo) == [("running", None)] and "read-only" in repo.refusal("run", "cancel", 1)


def test_old_runs_are_pruned_with_their_logs(repo):
    define(repo, "echo x")
    for aging in ("runs SET started_at = 1", f"sqlite_sequence SET seq = {records.KEPT + 1} WHERE name = 'runs'"):
        repo.run("run", "start", "it")
        repo.sql(f"UPDATE {aging}")
    last = repo.json("run", "start", "it")["id"]
    assert len(states(repo)) == 1 and os.listdir(repo.state / "runs") == [str(last)]


def test_a_pass_stands_only_for_a_tree_that_held_still(repo):
    def run_and_find():
        tree = repo.json("run", "start", "it")["tree"]
        with closing(Database(str(repo.state), read_only=True)) as db:
            return tree, bool(records.passed_on(db, command, tree, str(repo.root)))

    define(repo, command := "if [ -e .git/litter ]; then echo $$ >litter; fi")
    repo.commit()
    assert run_and_find() == (repo.git("rev-parse", "HEAD^{tree}"), True)
    objects = repo.git("count-objects")
    repo.write({".git/litter": "", "private.txt": "mine"})
    tree, is_reusable = run_and_find()
    assert not is_reusable and tree != snapshots.take(str(repo.root)).tree and repo.git("count-objects") == objects
