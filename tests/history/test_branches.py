import subprocess
import time

import pytest

from majordomus.git.fate import was_discarded
from majordomus.git.label import is_rebased
from majordomus.git.reflog import Reflog
from tests.history.conftest import History


def test_a_record_follows_renames_and_not_the_old_name(git):
    mark = git.mark()
    git.do("branch -m é/two", "branch -m three")
    assert git.now().is_here(mark)
    git.do("checkout -qb fix main")
    new = git.mark()
    assert (git.now().name_now(mark), git.now().name_now(new)) == ("three", "fix")
    git.do("checkout -q three")
    assert not git.now().is_here(new)


@pytest.mark.parametrize(
    "commands",
    [
        ["rebase -q main"],
        ["checkout -q HEAD~1"],
        ["bisect start HEAD HEAD~2"],
        ["reflog expire --expire=now --all"],
        ["checkout -qB fix"],
        ["checkout -q --detach", "branch -m fix better"],
    ],
)
def test_a_record_stays(git, commands):
    git.save({"a": "a\n"})
    git.save({"b": "b\n"})
    mark = git.mark()
    git.do("checkout -q main")
    git.save({"c": "c\n"})
    git.do("checkout -q fix", *commands)
    assert git.now().is_here(mark)


def test_a_rebase_that_stops_at_a_conflict(git):
    git.save({"other": "mine\n"})
    task = mark, _ = git.finish()
    git.do("checkout -q main")
    git.save({"other": "theirs\n"})
    git.do("checkout -q fix")
    with pytest.raises(subprocess.CalledProcessError):
        git.do("rebase -q main")
    assert git.now().is_here(mark) and not is_rebased(git.now().checkout, mark.head)
    git.write({"other": "both\n"})
    git.do("add other", "-c core.editor=true rebase --continue")
    assert is_rebased(git.now().checkout, mark.head) and not git.landed(task)
    git.squash()
    assert git.landed(task)


@pytest.mark.parametrize("end", ["squash", "merge", "throw", "empty", "restart"])
@pytest.mark.parametrize("is_old_record", [False, True])
def test_a_name_used_again_starts_clean(git, end, is_old_record):
    if end != "empty":
        git.save({"a": "a\n"})
    mark = git.mark()._replace(birth="") if is_old_record else git.mark()
    git.do("checkout -q main")
    if end == "squash":
        git.squash()
    if end == "merge":
        git.do("merge -q --no-ff fix -m merge")
    git.do(*(["checkout -qB fix"] if end == "restart" else ["branch -qD fix", "checkout -qb fix"]))
    assert not git.now().is_here(mark) and git.now().is_here(git.mark())


def test_detached_work_goes_to_the_branch_made_from_it(git):
    git.do("checkout -q --detach")
    git.save({"a": "a\n"})
    mark = git.mark()
    git.save({"b": "b\n"})
    git.do("checkout -qb kept", "checkout -q fix")
    assert git.now().name_now(mark) == "kept"


def test_an_unborn_branch(tmp_path):
    git = History.create(tmp_path / "new")
    mark = git.mark()
    git.write({"a": "a\n"})
    task = git.finish(["a"], ["a"])
    git.do("branch -m trunk")
    assert git.now().is_here(mark) and not git.landed(task)
    git.commit()
    assert git.now().is_here(mark) and git.landed(task)


def test_without_reflogs(git):
    git.do("config core.logAllRefUpdates false")
    subprocess.run(["rm", "-r", git / ".git/logs"], check=True)
    git.save({"a": "a\n"})
    mark = git.mark()
    git.save({"b": "b\n"})
    assert git.now().is_here(mark)
    git.squash()
    git.do("branch -qD fix", "checkout -qb fix")
    assert not git.now().is_here(mark)


def test_a_remotes_branch_is_the_same_on_any_machine(git):
    marks = [git.mark()]
    git.save({"a": "a\n"})
    marks.append(git.mark())
    git.do("checkout -q main")
    clone = History(git.clone().root)
    clone.do("checkout -q fix")
    git.do("checkout -q fix")
    git.save({"b": "b\n"})
    marks.append(git.mark())
    assert all(clone.now().is_here(mark._replace(birth="", worktree="")) for mark in marks)
    git.git("remote", "add", "origin", clone.root)
    git.do("fetch -q", "checkout -q main", "branch -qD fix", "checkout -q fix")
    assert all(git.now().is_here(mark) for mark in marks)


@pytest.mark.parametrize("end", ["empty", "throw", "squash", "merge", "rename", "live"])
@pytest.mark.parametrize("in_worktree", [False, True])
def test_only_a_deleted_spike_was_discarded(git, end, in_worktree):
    place = git
    if in_worktree:
        git.do("checkout -q main", "branch -qD fix")
        place = History(git.worktree("fix").root)
    if end != "empty":
        place.save({"a": "a\n"})
    mark = place.mark()
    git.do("worktree remove ../fix" if in_worktree else "checkout -q main")
    if end == "squash":
        git.squash()
    if end == "merge":
        git.do("merge -q fix")
    if end != "live":
        git.do("branch -m fix kept" if end == "rename" else "branch -qD fix")
    assert was_discarded(git.now(), mark) == (end in ("empty", "throw"))
    assert git.landed((mark, None)) == (end in ("squash", "merge"))
    assert not was_discarded(git.now(), mark._replace(branch="../\\x00", birth="", head="--all"))


@pytest.mark.parametrize("name", ["main", "fix"])
def test_the_common_case_starts_no_process_however_long_the_reflog(git, monkeypatch, name):
    git.do(f"checkout -q {name}")
    mark = git.mark()
    with open(git / f".git/logs/refs/heads/{name}", "a") as log:
        log.write(f"{mark.head} {mark.head} t <t@example.com> {int(mark.at)} +0000\tcommit: more\n" * 100_000)
    monkeypatch.setattr(subprocess, "Popen", None)
    started = time.process_time()
    assert git.now().is_here(mark) and not was_discarded(git.now(), mark)
    assert time.process_time() - started < 0.05


def test_a_renamed_trunk_keeps_its_records(git):
    git.do("checkout -q main")
    mark = git.mark()
    git.do("branch -m feature", "checkout -qb main")
    assert (git.now().name_now(mark), git.now().name_now(git.mark())) == ("feature", "main")


@pytest.mark.parametrize(("start", "is_same"), [("fix", True), ("main", False)])
def test_a_worktree_that_restarts_its_branch(git, start, is_same):
    git.save({"a": "a\n"})
    mark = git.mark()
    git.do("checkout -q main", f"worktree add -q -B fix ../again {start}")
    assert History(git / "../again").now().is_here(mark) == is_same


def test_a_bare_layout(git):
    git.do("checkout -q main")
    bare = git.clone("--bare")
    bare.git("worktree", "add", "-q", "-b", "work", "../work")
    work = History(git / "../work")
    mark = work.mark()
    work.save({"a": "a\n"})
    work.do("branch -m better")
    assert work.now().is_here(mark) and work.now().tips.trunk == "main"


def test_a_name_that_the_remote_uses_again_starts_clean(git):
    git.do("checkout -q main", "branch -qD fix")
    clone = History(git.clone().root)
    clone.do("checkout -qb fix")
    marks = [clone.mark()]
    clone.save({"a": "a\n"})
    marks.append(clone.mark())
    clone.squash()
    clone.do("branch -qD fix")
    git.do("checkout -qb fix")
    git.save({"b": "b\n"})
    clone.do("fetch -q", "checkout -q fix")
    assert not any(map(clone.now().is_here, marks))


def test_a_name_used_again_in_a_later_second(git, monkeypatch):
    git.save({"a": "a\n"})
    mark = git.mark()
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(mark.at) + 60} +0000")
    git.do("checkout -q main", "branch -qD fix", f"checkout -qb fix {mark.head}")
    assert not git.now().is_here(mark)


def test_a_line_that_git_writes_in_the_next_second_is_dated_at_the_end_of_its_own():
    line = f"{'0' * 40} {'a' * 40} test <test@example.com> 1000 +0000\tbranch: Created from main\n"
    dates = [Reflog(line, written_at).moves("branch")[0].at for written_at in (1000.25, 1001.001, 1500)]
    assert dates == [1000.25, 1000.9999, 1000]
