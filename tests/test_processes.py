import os
import signal

import pytest

from majordomus import processes
from tests.support import eventually, needs


@pytest.fixture(params=["proc", "ps"], autouse=True)
def source(request, monkeypatch):
    """macOS has no /proc, and asks `ps`."""
    if request.param == "ps":
        needs("ps")
        monkeypatch.setattr(processes, "_HAS_PROC", False)


def test_a_process_is_alive_until_it_is_a_zombie(sleepers):
    child = sleepers.start()
    eventually(lambda: any(processes.arguments(child.pid)))  # Linux shows none until the program is loaded.
    found = processes.look_up(child.pid)
    assert (found.parent, found.name, processes.arguments(child.pid)[:2]) == (os.getpid(), "sleep", ["sleep", "600"])
    assert processes.is_alive(found.identity)
    child.kill()
    eventually(lambda: processes.is_alive(found.identity) is False)


def test_a_reused_pid_is_dead_and_another_namespace_is_unknown():
    pid, started, namespace = processes.look_up(os.getpid()).identity.split("|")
    assert [processes.is_alive(f"{reused}|earlier|{namespace}") for reused in (pid, 1)] == [False, False]
    assert processes.is_alive(f"{pid}|{started}|elsewhere") is None


@pytest.mark.parametrize("script", ["echo 'ps: broken' >&2; exit 1", "kill -9 $$", "exec sleep 600"])
def test_a_ps_that_fails_or_hangs_does_not_make_a_process_dead(monkeypatch, tmp_path, script):
    identity = processes.look_up(os.getpid()).identity
    (tmp_path / "ps").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "ps").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(processes, "_HAS_PROC", False)
    monkeypatch.setattr(processes, "_PS_SECONDS", 0.5)
    assert processes.is_alive(identity) is None
    assert processes.ancestors(1) == []


def test_a_stopped_process_is_seen_as_such(sleepers):
    child = sleepers.start()
    assert not processes.look_up(child.pid).is_stopped
    child.send_signal(signal.SIGSTOP)
    eventually(lambda: processes.look_up(child.pid).is_stopped)
