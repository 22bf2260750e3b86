"""Nothing that exists only in a worktree goes with it."""

import os
import shutil
import subprocess

import pytest

from tests.support import Repo


@pytest.fixture
def other(repo):
    repo.write({".gitignore": "data/\nnode_modules/\nenv/\ncache/\n*.o\n"})
    repo.commit()
    return repo.worktree("other")


def refusal(repo, other):
    before = other.snapshot()
    message = repo.refusal("worktree", "remove", other.root)
    assert other.snapshot() == before
    return message


def nested_repository(place):
    place.parent.mkdir(parents=True, exist_ok=True)
    nested = Repo.create(place)
    nested.write({"work.txt": "mine"})
    nested.commit()
    return nested


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"data/deep/labels.csv": "by hand"}, "data/"),
        ({"data/CACHEDIR.TAG": "not the signature", "data/a": "x"}, "data/"),
        ({"firmware.o": "no source"}, "firmware.o"),
    ],
)
def test_ignored_files_are_named_and_force_lists_them(repo, other, files, named):
    other.write(files)
    assert f"ignored files would be lost ({named})" in refusal(repo, other)
    assert f"Deleted ignored files:\n  {named}\n" in repo.run("worktree", "remove", "--force", "other").out
    assert not other.root.exists()


def test_what_is_rebuilt_or_in_the_main_checkout_too_goes(repo, other):
    for checkout in (repo, other):
        checkout.write({"data/same.csv": "x"})
    other.write({"node_modules/a/index.js": "x", "env/pyvenv.cfg": "x", "env/lib/a.py": "x", "cache/a": "x"})
    other.write({"cache/CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n"})
    other.write({".venv/.gitignore": "*", ".venv/pyvenv.cfg": "x", ".venv/bin/python": "x"})
    repo.run("worktree", "remove", "other")
    assert not other.root.exists()


def test_a_link_in_the_main_checkout_is_no_copy(repo, other):
    other.write({"data/a.csv": "x"})
    (repo / "data").symlink_to(other / "data")
    assert "(data/)" in refusal(repo, other)


@pytest.mark.parametrize("place", ["data/tool", "env/src/tool"])
def test_an_ignored_nested_repository(repo, other, place):
    other.write({"env/pyvenv.cfg": "x"})
    nested_repository(other / place)
    assert f"nested repositories would be lost ({place})" in refusal(repo, other)


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_a_flag_hides(repo, other, flag):
    other.git("update-index", flag, "src/app.py")
    other.write({"src/app.py": "hidden"})
    assert "hides from `git status` would be lost (src/app.py)" in refusal(repo, other)
    other.write({"src/app.py": "one\n"})
    repo.run("worktree", "remove", "other")


def test_a_sparse_worktree_has_lost_nothing(repo, other):
    other.git("sparse-checkout", "set", "src")
    repo.run("worktree", "remove", "other")


@pytest.mark.parametrize("command", ["rebase --exec false HEAD~", "bisect start", "merge --no-ff --no-commit main"])
def test_an_operation_under_way(repo, other, command):
    repo.commit()
    subprocess.run(["git", *command.split()], cwd=other.root, capture_output=True)
    assert f"the {command.split()[0]} that is under way" in refusal(repo, other)


def test_a_submodule_goes_only_with_nothing_of_its_own(repo, other, tmp_path):
    library = nested_repository(tmp_path / "library")
    other.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    other.commit()
    vendor = Repo(other / "vendor")
    vendor.write({"work.txt": "edited"})
    assert "uncommitted changes would be lost (vendor/work.txt)" in refusal(repo, other)
    vendor.commit()
    other.commit()
    assert "nested repositories would be lost (vendor)" in refusal(repo, other)
    vendor.git("push", "-q", "origin", "HEAD:refs/heads/kept")
    repo.run("worktree", "remove", "other")


def test_a_locked_one_says_how_to_unlock_it(repo, other):
    repo.git("worktree", "lock", other.root)
    repo.follow(repo.refusal("worktree", "remove", "--force", "other"))
    repo.run("worktree", "remove", "other")


def test_when_git_fails_the_answer_is_no(repo, other):
    (repo / ".git/worktrees/other/index").write_text("damaged")
    assert "git status failed" in repo.refusal("worktree", "remove", "--force", "other") and other.root.exists()


def test_a_failing_git_hook_leaves_no_work_half_done(repo):
    repo.git("rm", "-q", "--cached", ".mcp.json")
    repo.write({".gitignore": ".mcp.json\n", ".git/hooks/post-checkout": "#!/bin/sh\necho no LFS here >&2; exit 3\n"})
    repo.commit()
    (repo / ".git/hooks/post-checkout").chmod(0o755)
    (repo / ".mcp.json").chmod(0o600)
    done = repo.run("worktree", "create", "x")
    assert "no LFS here" in done.err and os.stat(f"{done.out.strip()}/.mcp.json").st_mode & 0o777 == 0o600


def test_what_is_in_the_way_of_a_new_one_is_named_and_no_branch_is_made(repo):
    repo.follow((repo.run("worktree", "create", "a"), repo.refusal("worktree", "create", "a"))[1])
    shutil.copy(repo / "src/app.py", f"{repo.root}-wt")
    assert "-wt: in the way" in repo.refusal("worktree", "create", "b") and not repo.git("branch", "--list", "b")
