"""Files that an agent's command changed are its edits. All others are nobody's."""

import contextlib
import fcntl
import itertools
import os
import shlex
import shutil
import subprocess
import time

import pytest

from majordomus.sessions import change_times
from tests.support import Session, eventually

SED = "sed -i s/one/two/ src/app.py"
_numbers = itertools.count()


def by_hand(repo, text):
    subprocess.run(text, shell=True, cwd=repo.root, capture_output=True, check=False)
    time.sleep(0.02)  # Past one tick of the file system's clock.


@contextlib.contextmanager
def command(session, text="true", end="PostToolUse", **fields):
    """The block is the time between its two hooks."""
    call = {"tool_name": "Bash", "tool_input": {"command": text}, "tool_use_id": f"call-{next(_numbers)}"}
    session.activity("PreToolUse", **call, **fields)
    yield call
    if end:
        session.activity(end, **call, **fields)


def shell(session, text, **options):
    with command(session, text, **options):
        by_hand(session.repo, text)


def edited(repo):
    return {name: peer["edited"] for name, peer in repo.peers().items() if peer["edited"]}


def wait_for_the_look(repo):
    eventually(lambda: not repo.sql("SELECT 1 FROM tool_calls WHERE needs_look AND ended_at"))


def heard(session):
    told = session.activity("PostToolUse", tool_name="Read")
    wait_for_the_look(session.repo)
    return told + session.activity("PostToolUse", tool_name="Read")


@contextlib.contextmanager
def no_look_in_the_background(repo):
    with open(repo.state / "next-look.lock", "w") as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        yield


@pytest.fixture
def one(repo):
    yield repo.session("one")
    with open(repo.state / "next-look.lock", "w") as queue, open(repo.state / "look.lock", "w") as turn:
        for lock in (queue, turn):  # No worker outlives the test.
            fcntl.flock(lock, fcntl.LOCK_EX)


@pytest.mark.parametrize("served", [False, True])
def test_a_change_is_found_with_nobody_asking_and_holds_a_peer_back(repo, one, served):
    two = repo.session("two")
    with repo.server() if served else contextlib.nullcontext():
        repo.insists_on_server = served
        shell(one, f"{SED}; false", end="PostToolUseFailure")
        wait_for_the_look(repo)
        told, went_ahead = two.edit("src/app.py")
    assert "Overlap on src/app.py: claude-code:one" in told and not went_ahead
    assert b"s/one/two" not in (repo.state / "state.db").read_bytes()


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("echo x > 'new é.txt'; cp -p docs/guide.md copy.md", ["copy.md", "new é.txt"]),
        ("mv src/app.py src/main.py", ["src/app.py", "src/main.py"]),
        ("mv src lib", ["lib/app.py", "src/app.py"]),
        ("find docs -type f | xargs r''m", ["docs/guide.md"]),
        (f"git checkout -b work && {SED} && git rm docs/guide.md && git commit -am x", ["docs/guide.md", "src/app.py"]),
    ],
)
def test_a_reader_sees_each_kind_of_change_at_once_and_writes_nothing(repo, one, text, paths):
    with no_look_in_the_background(repo):
        shell(one, text)
        assert edited(repo) == {"one": paths}
        assert not repo.sql("SELECT * FROM edits")


def test_what_a_person_changed_and_what_git_ignores_are_nobodys(repo, one):
    repo.write({".git/info/exclude": "*.log\n", "src/old.py": "x\n"})
    repo.commit()
    with no_look_in_the_background(repo):
        by_hand(repo, "git checkout -b work; echo mine >> docs/guide.md; rm src/old.py")
        shell(one, f"{SED}; echo x > build.log; git commit -m theirs docs")
        by_hand(repo, "echo mine > after.txt")
        assert edited(repo) == {"one": ["src/app.py"]}


def test_an_earlier_removal_is_not_laid_to_a_later_command(repo, one):
    by_hand(repo, "rm docs/guide.md")
    shell(one, "true")
    wait_for_the_look(repo)
    shell(one, "touch docs/scratch; rm docs/scratch")
    assert not edited(repo)


@pytest.mark.parametrize(
    "text",
    ["git checkout other", "git merge other", "git merge --squash other", "git rebase other", "git stash pop"],
)
def test_what_git_brings_in_is_nobodys(repo, one, text):
    by_hand(repo, f"git checkout -b other; {SED}; git rm docs/guide.md; git commit -am x; git checkout -b work main")
    by_hand(repo, f"git commit --allow-empty -m y; {SED}; rm docs/guide.md; echo x > new.txt; git stash -u")
    shell(one, f"{text} && echo own > own.txt")
    wait_for_the_look(repo)
    assert repo.sql("SELECT path FROM edits") == [("own.txt",)]


def test_where_two_commands_ran_neither_is_blamed(repo, one):
    two = repo.session("two")
    with command(one):
        by_hand(repo, "echo x > alone.txt")
        shell(two, SED)
    assert edited(repo) == {"one": ["alone.txt"]}


def test_a_command_is_not_blamed_for_a_peers_edit_tool_until_that_has_ended(repo, one):
    two = repo.session("two")
    with command(one):
        two.edit("src/app.py")
        two.activity("PostToolUse", tool_name="Edit")
    assert edited(repo) == {"two": ["src/app.py"]}
    shell(one, "echo more >> src/app.py")
    told = heard(one)
    assert "while a command of yours ran" in told and "Overlap on src/app.py: claude-code:two" in told
    assert "held back" not in told and edited(repo)["one"] == ["src/app.py"]
    shell(one, "echo again >> src/app.py")
    assert not heard(one)
    assert not one.edit("src/app.py")[1]


def test_a_change_during_a_dialog_is_nobodys(repo, one):
    with command(one) as call:
        one.activity("PermissionRequest", tool_name="Bash")
        by_hand(repo, "echo mine >> docs/guide.md; sleep 1.5")
        began = time.time()
        by_hand(repo, SED)
        call["duration_ms"] = (time.time() - began) * 1000 + 500
    assert edited(repo) == {"one": ["src/app.py"]}


def test_a_command_that_never_ends_answers_only_for_its_first_seconds(repo, one):
    shell(one, SED, end=None)
    with command(one, end=None, agent_id="helper", cwd=str(repo.worktree("other").root)):
        by_hand(repo, "sleep 3; echo mine >> docs/guide.md")
    one.told("prompt")
    assert edited(repo) == {"one": ["src/app.py"]}
    assert repo.sql("SELECT subagent FROM tool_calls WHERE ended_at IS NULL") == [("helper",)]
    one.hook("end")
    assert not repo.sql("SELECT 1 FROM tool_calls WHERE ended_at IS NULL")


def test_a_dismissed_command_changed_nothing(repo, one):
    with command(one, end=None):
        one.activity("PermissionRequest", tool_name="Bash")
        by_hand(repo, SED)
    one.activity("Stop")
    assert not edited(repo)


def test_a_subagents_command_counts_in_its_own_worktree(repo, one):
    other = repo.worktree("other")
    shell(Session(other, "one"), SED, agent_id="helper")
    wait_for_the_look(repo)
    assert repo.sql("SELECT worktree, path, subagent FROM edits") == [(str(other.root), "src/app.py", "helper")]


def test_notes_on_scope_and_generated_files(repo, one):
    one.announce("Docs", "docs")
    shell(one, f"{SED}; echo >> .claude/hooks/majordomus-session-start; sed -i '3s/$/ more/' AGENTS.md")
    told = heard(one)
    assert "src/app.py is outside your scope" in told and "majordomus-session-start is generated" in told
    assert "That part of AGENTS.md is generated" in told


def test_a_change_beside_a_generated_block_gets_no_note(repo, one):
    shell(one, "echo mine >> AGENTS.md")
    assert not heard(one) and edited(repo) == {"one": ["AGENTS.md"]}


def test_running_generate_gets_no_note(repo, one):
    with command(one, "majordomus generate"):
        repo.write({".ai/repo/prompts/p.md": "Go.\n"})
        repo.run("generate")
    assert not heard(one) and ".claude/commands/p.md" in edited(repo)["one"]


def test_check_sees_the_command_that_it_is_part_of(repo, one):
    one.announce("Docs", "docs")
    with command(one, f"{SED} && majordomus check"):
        by_hand(repo, SED)
        assert "src/app.py" in one.run("check", code=1).out


@pytest.mark.parametrize("how", ["ended", "died"])
def test_a_derived_handover_beside_a_peer_has_them(repo, one, sleepers, how):
    agent = sleepers.start()
    two = repo.session("two", pid=agent.pid)
    with no_look_in_the_background(repo):
        shell(two, SED)
        if how == "ended":
            two.hook("end")
        agent.kill()
        agent.wait()
        assert repo.json("handover", "--show")["handovers"][0]["changed_files"] == ["src/app.py"]


@pytest.mark.faults("git status failed")
def test_when_git_fails_the_command_is_looked_at_later(repo, one, failing_git, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", failing_git("status")["PATH"])
        shell(one, SED)
        eventually(repo.faults)
    assert edited(repo) == {"one": ["src/app.py"]}


def test_hooks_do_not_wait_for_a_slow_git_and_a_burst_shares_its_looks(repo, one, tmp_path, monkeypatch):
    log, release, script = tmp_path / "statuses", tmp_path / "release", tmp_path / "slow" / "git"
    script.parent.mkdir()
    wait = f"echo >> {log}; until [ -e {release} ]; do sleep 0.05; done"
    git = shlex.quote(shutil.which("git"))
    script.write_text(f'#!/bin/sh\ncase "$*" in *" status "*) {wait};; esac\nexec {git} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}:{os.environ['PATH']}")
    try:
        for number in range(4):
            shell(one, f"echo x > {number}.txt")
            eventually(log.exists)
    finally:
        release.touch()
    eventually(lambda: len(repo.sql("SELECT 1 FROM edits")) == 4)
    wait_for_the_look(repo)
    assert log.read_text().count("\n") == 2


def test_thousands_of_files_give_one_short_note(repo, one):
    one.announce("Docs", "docs")
    shell(one, "mkdir many; cd many; seq 3000 | xargs touch")
    assert 0 < len(heard(one)) < 3000
    assert len(edited(repo)["one"]) == 3000


def test_a_time_in_whole_seconds_may_be_any_moment_of_that_second(monkeypatch):
    status = os.stat_result((0,) * 10, {"st_ctime": 100.0, "st_ctime_ns": 100 * 10**9})
    with monkeypatch.context() as patch:
        patch.setattr(os, "lstat", lambda _: status)
        written = change_times.ChangeTimes("/").written("file")
    assert written.meets(change_times.Span(100.7, 100.8)) and not written.meets(change_times.Span(101.1, 102))
