"""`doctor` tries a person's set-up without running anything of the repository's."""

import os
import re
import subprocess

import pytest

from majordomus.doctor.personal import own_setup
from majordomus.git.checkout import find_checkout
from majordomus.layer.policy import load_policy
from majordomus.layer.reader import Reader
from majordomus.worktrees import direnv
from tests.support import MAJORDOMUS, needs


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_no_shim_is_run_even_when_it_passes_for_ours(repo, home):
    for shim in repo.root.glob(".*/hooks/majordomus-*"):
        shim.write_text(f"touch {home}/ran\n{shim.read_text()}")
    found = list(own_setup(find_checkout(str(repo.root)), load_policy(Reader(str(repo.root))), True))
    assert [one["status"] for one in found if one["check"] == "hooks"] == ["passed"] * 3
    assert not (home / "ran").exists()


@pytest.mark.parametrize("route", ["absolute", "relative", "link", "main checkout"])
def test_no_program_that_path_finds_in_the_repository_is_run(repo, home, route):
    for name in ("majordomus", "direnv", "bash", "sh", "cat"):
        program(repo / f"bin/{name}", f": >{home}/ran-{name}")
    (home / "linked").symlink_to(repo / "bin")
    folder = {"relative": "bin", "link": home / "linked"}.get(route, repo / "bin")
    examined = repo.worktree("other") if route == "main checkout" else repo
    report = examined.run("doctor", env={"PATH": f"{folder}:{os.environ['PATH']}", "SHELL": "bash"}).out
    assert not list(home.glob("ran-*"))
    assert report.count("in this repository") == 3 and "hooks run" not in report


def test_the_shell_is_kept_from_the_repositorys_programs_and_files(repo, home):
    program(repo / "bin/tool", f": >{home}/ran")
    variables = {"PATH": f"{repo / 'bin'}:{os.environ['PATH']}", "SHELL": needs("bash")}
    (home / ".bashrc").write_text("tool\n")
    repo.run("doctor", env=variables)
    (home / ".bashrc").unlink()
    (home / ".bashrc").symlink_to(repo / "bin/tool")
    assert "~/.bashrc is in this repository" in repo.run("doctor", env=variables).out
    assert not (home / "ran").exists()


def test_the_running_installation_may_be_in_the_repository(repo):
    (repo / "bin").mkdir()
    (repo / "bin/majordomus").symlink_to(MAJORDOMUS)
    assert repo.run("doctor", env={"PATH": f"{repo / 'bin'}:{os.defpath}"}).out.count("6 hooks run") == 3


def test_the_remedy_for_path_works(repo):
    (folder,) = re.findall(r"not on PATH.*add (\S+) to", repo.run("doctor", env={"PATH": os.defpath}).out)
    assert "6 hooks run" in repo.run("doctor", env={"PATH": f"{folder}:{os.defpath}"}).out


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_remedy_for_the_wrapper_works_from_any_shell(repo, shell):
    variables = {"SHELL": needs(shell), "PATH": f"{os.path.dirname(MAJORDOMUS)}:{os.defpath}"}
    (remedy,) = re.findall(r"does not reach the wrapper; run `(.*)`", repo.run("doctor", env=variables).out)
    subprocess.run([needs("bash"), "-c", f"{remedy}; true"], env=os.environ | variables, check=True)
    assert f"{shell} reaches the wrapper" in repo.run("doctor", env=variables).out


def test_lines_that_the_shell_never_gets_to_have_their_own_remedy(repo, home):
    (home / ".bashrc").write_text("return\n")
    repo.run("shell", "setup", "--shell", "bash", "--write")
    assert "move them to where" in repo.run("doctor", env={"SHELL": needs("bash")}).out


def test_an_alias_is_named_and_not_printed(repo, home):
    (home / ".bashrc").write_text("alias claude='KEY=SECRET claude'\n")
    report = repo.run("doctor", env={"SHELL": needs("bash")}).out
    assert "alias `claude` bypasses" in report and "SECRET" not in report


@pytest.mark.parametrize("ending", ["exit 1", "exec sleep 600"])
def test_a_direnv_that_fails_or_hangs_has_allowed_nothing(bare, home, monkeypatch, ending):
    program(home / "bin/direnv", f'echo "Found RC path $PWD/.envrc"; echo "Found RC allowed true"; {ending}')
    monkeypatch.setenv("PATH", f"{home}/bin:{os.defpath}")
    monkeypatch.setattr(direnv, "SECONDS", 0.5, raising=False)
    assert not direnv.is_allowed(str(bare.root)) and not direnv.allow(str(bare.root))


def test_doctor_says_when_direnv_fails(repo, home):
    program(home / "bin/direnv", "exit 1")
    assert "`direnv status` fails" in repo.run("doctor", env={"PATH": f"{home}/bin:{os.environ['PATH']}"}).out
