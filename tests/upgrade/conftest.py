import os
import subprocess
import sys

import pytest

from tests.support import MAJORDOMUS, PROJECT, unavailable

FIRST_RELEASE = "11435e2"


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """A folder with release 0.1.0, from this repository's own history."""
    parts = ("majordomus", "share", "templates", "docs")
    archive = subprocess.run(["git", "archive", FIRST_RELEASE, *parts], cwd=PROJECT, capture_output=True)
    if archive.returncode:
        unavailable(f"commit {FIRST_RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    where = [sys.executable, "-c", "import majordomus; print(majordomus.__file__)"]
    found = subprocess.check_output(where, cwd="/", env=os.environ | {"PYTHONPATH": str(folder)}, text=True)
    assert found.startswith(str(folder)), "the installed release would be compared with itself"
    return folder


@pytest.fixture
def old(first_release):
    """Runs that release in a repository, and returns what it printed, with stderr if it is to fail."""

    def run(repo, *arguments, stdin="", env=None, code=0):
        variables = os.environ | {"PYTHONPATH": str(first_release)} | (env or {})
        command = [sys.executable, "-m", "majordomus", *map(str, arguments)]
        done = subprocess.run(command, cwd=repo.root, env=variables, input=stdin, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr if code else done.stdout

    return run


@pytest.fixture
def not_upgraded(first_release):
    """The environment in which `majordomus` is that release, whoever starts it."""
    return {"PYTHONPATH": str(first_release), "PATH": f"{os.path.dirname(MAJORDOMUS)}:{os.environ['PATH']}"}
