"""Odd names do not crash the server, and each refusal's remedy works."""

import fcntl
import os
import shutil
import sys

import pytest

from tests.server.clients import Client, fetch
from tests.support import Repo, eventually

NOT_UTF8 = os.fsdecode(b"caf\xe9")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows only UTF-8 names")
@pytest.mark.parametrize("odd", ["branch", "path"])
def test_a_name_that_is_not_utf8_gets_an_answer_from_every_door(repo, odd):
    if odd == "path":
        repo = Repo(shutil.copytree(repo.root, repo.root.parent / NOT_UTF8, symlinks=True))
    else:
        repo.git("checkout", "-q", "-b", NOT_UTF8)
    repo.write({f".ai/repo/rules/{NOT_UTF8}.md": "A rule."})
    try:
        url = repo.json("serve", "ensure")["url"]
        for name in ("context", "peers", "worktrees", "handovers", "rules"):
            assert fetch(f"{url}/api/v1/{name}")[0] in (200, 409), name
        for page in ("", "/worktrees", "/health"):
            assert fetch(f"{url}/cockpit{page}", Accept="text/html")[0] in (200, 409), page
        with Client(repo) as client:
            assert client.call("context") and client.call("announce", intent="x", scope=["src"])
        assert (repo.state / "server.log").read_text() == ""
        shutil.rmtree(repo / ".ai")  # The refusal names the path.
        assert fetch(f"{url}/api/v1/peers")[0] == 409
    finally:
        repo.run("serve", "stop")


def test_text_that_is_not_unicode_is_refused(url):
    assert fetch(f"{url}/api/v1/decision", {"what": "\udce9"})[0] == 422
    assert fetch(f"{url}/api/v1/peers", Majordomus_Folder=b"/caf\xe9")[0] == 409


def test_a_prompt_name_that_no_command_line_can_hold_is_refused(repo):
    with Client(repo) as client:
        for name in ("a\0b", "x" * 300_000):
            assert client.ask("prompts/get", name=name)["error"]["code"] == -32602


def test_a_folder_is_named_as_git_lists_it(repo, url, home):
    assert "`git worktree list`" in fetch(f"{url}/api/v1/peers", Majordomus_Folder=str(home))[1]["error"]
    assert fetch(f"{url}/api/v1/peers", Majordomus_Folder=os.fsencode(repo.root))[0] == 200


def test_a_foreign_host_is_told_the_one_to_use(url):
    host = fetch(url, Host="example.com")[1]["error"].rpartition(" ")[2]
    assert fetch(url, Host=host)[0] == 200


@pytest.mark.parametrize("name", ["server.lock", "server.log", "server.json", "server.key"])
def test_a_folder_in_the_place_of_a_servers_file(repo, name):
    (repo.state / name).mkdir(parents=True)
    assert f"{name}: Is a directory; move it out of the way" in repo.refusal("serve", "ensure")
    (repo.state / name).rmdir()
    assert repo.json("serve", "ensure")["state"] == "ready"


def test_a_link_in_the_place_of_the_log_is_not_written_through(repo):
    repo.state.mkdir(exist_ok=True)
    (repo.state / "server.log").symlink_to(repo / "src/app.py")
    assert "move it out of the way" in repo.refusal("serve", "ensure")


def test_a_read_only_state_folder_names_the_sandbox(repo):
    repo.run("peers")
    with repo.read_only(repo.state):
        assert "outside the sandbox" in repo.refusal("serve", "ensure")
    assert repo.json("serve", "ensure")["state"] == "ready"


def test_a_server_that_cannot_start_gives_its_cause(repo, tmp_path):
    (tmp_path / "uvicorn.py").write_text("raise ImportError('no uvicorn here')")
    assert "no uvicorn here" in repo.refusal("serve", "ensure", env={"PYTHONPATH": str(tmp_path)})


def test_a_lock_whose_holder_is_unknown_can_be_deleted(repo):
    repo.write({".git/majordomus/server.lock": b"\xff|x|"})
    with open(repo.state / "server.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "delete that file" in repo.refusal("serve", "stop")
        (repo.state / "server.lock").unlink()
        assert repo.json("serve", "ensure")["state"] == "ready"


@pytest.mark.faults("server: ZeroDivisionError")
def test_a_route_that_fails_is_shown_by_doctor(repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from majordomus.server.repository import ServedRepository\n"
        "person = ServedRepository.person\n"
        "ServedRepository.person = lambda self, *headers: 1 / 0 if headers else person(self)\n"
    )
    url = repo.json("serve", "ensure", env={"PYTHONPATH": str(tmp_path)})["url"]
    assert fetch(f"{url}/api/v1/peers")[0] == 500
    eventually(lambda: "ZeroDivisionError" in repo.run("doctor", "--repository-only", code=None).out)
    assert url.rpartition("/")[2] not in repo.faults()
