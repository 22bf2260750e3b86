import os
import shlex
import shutil

import pytest

from tests.support import Repo


@pytest.fixture
def remote(repo, tmp_path):
    repo.git("clone", "-q", "--bare", ".", tmp_path / "remote.git")
    return Repo(tmp_path / "remote.git")


@pytest.fixture
def clones(remote, tmp_path):
    for name in "ab":
        remote.git("clone", "-q", ".", tmp_path / name)
    return Repo(tmp_path / "a"), Repo(tmp_path / "b")


@pytest.fixture
def failing_git(tmp_path):
    """Gives the variables under which git fails whenever its arguments hold some words."""

    def variables(words):
        script = tmp_path / "failing" / "git"
        script.parent.mkdir(exist_ok=True)
        failure = f'case " $* " in *" {words} "*) echo "fatal: on purpose" >&2; exit 128;; esac'
        script.write_text(f'#!/bin/sh\n{failure}\nexec {shlex.quote(shutil.which("git"))} "$@"\n')
        script.chmod(0o755)
        return {"PATH": f"{script.parent}:{os.environ['PATH']}"}

    return variables
