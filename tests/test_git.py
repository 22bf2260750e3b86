import os

import pytest

from majordomus.git.checkout import DETACHED, UNBORN, find_checkout, real_path
from majordomus.git.command import Git, GitTimeout
from majordomus.processes import arguments, children


@pytest.mark.parametrize("packed", [False, True])
def test_the_position_agrees_with_git(bare, packed):
    def position():
        return find_checkout(str(bare.root)).position()

    assert position() == ("main", UNBORN)
    for branch in ("x/main", "main-2"):
        bare.commit(branch)
        bare.git("branch", branch)
    bare.commit()
    if packed:
        bare.git("pack-refs", "--all")
    for branch in ("main", "x/main"):
        bare.git("switch", "-q", branch)
        assert position() == (branch, bare.git("rev-parse", "HEAD"))
    bare.git("switch", "-q", "--detach")
    assert position() == (DETACHED, bare.git("rev-parse", "HEAD"))


def test_a_checkout_reached_through_a_link_is_the_same_checkout(bare, home):
    (home / "link").symlink_to(bare.root)
    checkout = find_checkout(str(home / "link"))
    assert (checkout.root, checkout.relative(str(home / "link/new/file"))) == (str(bare.root), "new/file")


def test_where_the_disk_ignores_case_a_path_is_spelt_as_stored(bare, monkeypatch):
    bare.write({"Src/App.py": ""})
    stored = {str(path).casefold() for path in (bare / "Src/App.py", *(bare / "Src/App.py").parents)}
    monkeypatch.setattr(os.path, "lexists", lambda path: str(path).casefold() in stored)
    assert real_path(str(bare / "src/APP.py")) == str(bare / "Src/App.py")
    assert real_path(str(bare / "src/New.py")) == str(bare / "Src/New.py")


def test_a_git_that_nobody_reads_leaves_no_process_or_pipe(repo):
    reading, writing = os.pipe()
    before = set(os.listdir("/dev/fd"))
    git = Git(str(repo.root), "cat-file", "--batch", stdin=reading)
    [started] = [child.pid for child in children(os.getpid()) if "cat-file" in arguments(child.pid)]
    del git
    with pytest.raises(ProcessLookupError):
        os.kill(started, 0)
    assert set(os.listdir("/dev/fd")) == before
    os.close(reading)
    os.close(writing)


def test_a_git_that_was_given_up_on_has_failed(repo):
    reading, writing = os.pipe()
    git = Git(str(repo.root), "cat-file", "--batch", stdin=reading)
    with pytest.raises(GitTimeout):
        git.wait(0.05)
    assert git.answer() is None
    os.close(reading)
    os.close(writing)


def test_exit_codes_are_read_where_the_caller_ignores_sigchld(repo):
    repo.write({".ai/repo/guarantees.yaml": "- {id: sad, statement: It fails, files: [AGENTS.md], test: exit 3}\n"})
    repo.prefix = ("bash", "-c", 'trap "" CHLD; exec "$@"', "bash")
    assert "failing" in repo.run("evidence", "record", code=1).out
