import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from majordomus.processes import look_up
from tests.server.clients import fetch
from tests.support import PROJECT, eventually


def test_32_at_once_from_three_worktrees_give_one_server(repo):
    checkouts = [repo, repo.worktree("a"), repo.worktree("b")]
    with ThreadPoolExecutor(32) as pool:
        readings = list(pool.map(lambda number: checkouts[number % 3].json("serve", "ensure"), range(32)))
    assert readings == [readings[0]] * 32 and readings[0]["state"] == "ready"
    repo.run("serve", "stop")
    eventually(lambda: not look_up(readings[0]["pid"]))


def test_every_surface_reports_the_same_reading(repo):
    def readings():
        export = repo.run("env", "export", "--shell", "bash").out
        doctor = {one["check"]: one["message"] for one in repo.json("doctor", "--repository-only")["findings"]}
        status = repo.json("serve", "status")
        assert repo.json("env", "status")["server"] == status
        assert (f"MAJORDOMUS_URL='{status['url']}'" in export) == (status["state"] == "ready")
        assert f"Server: {status['state']}." in repo.session("s").briefing and doctor["server"].startswith(
            status["state"]
        )
        return status

    assert readings()["state"] == "absent"
    repo.run("serve", "ensure")
    status = readings()
    assert fetch(f"{status['url']}/api/v1/health") == (200, status)
    os.kill(status["pid"], signal.SIGKILL)
    eventually(lambda: not look_up(status["pid"]))
    assert readings()["state"] == "stale"
    assert repo.json("serve", "ensure")["state"] == "ready"


@pytest.mark.parametrize("lease", ["garbage", "stranger"])
def test_a_bad_lease_recovers_and_a_stranger_is_never_signalled(repo, sleepers, lease):
    stranger = sleepers.start()
    text = json.dumps({"pid": stranger.pid, "bound": "", "port": 1, "secret": "x", "version": "0"})

    def plant():
        repo.write({".git/majordomus/server.json": text if lease == "stranger" else b"\xff{"})

    plant()
    repo.write({".git/majordomus/server.lock": look_up(stranger.pid).identity})
    assert repo.json("serve", "status")["state"] == "stale"
    repo.run("serve", "stop")
    plant()
    running = repo.json("serve", "ensure")
    plant()
    assert repo.json("serve", "ensure") == running
    plant()
    repo.run("serve", "stop")
    assert stranger.poll() is None and repo.json("serve", "status")["state"] == "absent"


@pytest.mark.parametrize(("version", "replaced"), [("0.0.1", True), ("99.0.0", False)])
def test_an_older_server_is_replaced_and_a_newer_one_is_not(repo, tmp_path, version, replaced):
    release = tmp_path / "release"
    for folder in ("majordomus", "share", "docs", "templates"):
        shutil.copytree(PROJECT / folder, release / folder)
    (release / "majordomus/__init__.py").write_text(f'__version__ = "{version}"')
    command = [sys.executable, "-m", "majordomus", "serve", "ensure"]
    subprocess.run(command, cwd=repo.root, env=os.environ | {"PYTHONPATH": str(release)}, check=True)
    assert [repo.json("serve", "status")[key] for key in ("state", "version")] == ["outdated", version]
    assert repo.json("serve", "ensure")["state"] == ("ready" if replaced else "outdated")


def test_a_hung_server_can_be_stopped(repo):
    os.kill(repo.json("serve", "ensure")["pid"], signal.SIGSTOP)
    assert repo.json("serve", "status")["state"] == "stale"
    repo.run("serve", "stop")
    assert repo.json("serve", "status")["state"] == "absent"


def test_the_start_hook_starts_it_and_it_ends_with_the_agent(repo, sleepers):
    repo.policy("session: {}")
    agent = sleepers.start()
    assert "Server: starting" in repo.session("s", pid=agent.pid).briefing
    pid = eventually(lambda: repo.json("serve", "status")["pid"])
    agent.kill()
    eventually(lambda: not look_up(pid))


def test_it_ends_when_the_repository_is_deleted(repo):
    pid = repo.json("serve", "ensure")["pid"]
    shutil.rmtree(repo.state)
    eventually(lambda: not look_up(pid))
