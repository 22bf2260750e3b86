"""A hung server is replaced, a busy one is not, and a client that hangs costs the others nothing."""

import contextlib
import os
import signal
import socket
import sqlite3
import subprocess
import threading
from urllib.parse import urlsplit

import pytest

from majordomus.processes import look_up
from tests.server.clients import Client, fetch, open_request
from tests.support import eventually, needs, preamble


def server_pid(repo):
    return repo.json("serve", "status")["pid"]


@pytest.mark.parametrize("padding", [0, 900_000])
def test_an_mcp_call_replaces_a_stopped_server(repo, padding):
    with Client(repo) as client:
        client.call("peers")
        os.kill(pid := server_pid(repo), signal.SIGSTOP)
        assert client.call("decision", {"padding": "x" * padding}, what="once", why="y")["id"] == 1
        assert not look_up(pid) and repo.sql("SELECT what FROM decisions") == [("once",)]


def test_the_start_hook_replaces_a_stopped_server(repo):
    repo.policy("session: {}")
    os.kill(pid := repo.json("serve", "ensure")["pid"], signal.SIGSTOP)
    assert "Server: starting" in repo.session("s").briefing
    eventually(lambda: server_pid(repo) not in (pid, None))


def test_ensure_replaces_a_server_that_waits_for_ever(repo, tmp_path):
    env = preamble(tmp_path, "signal.signal(signal.SIGUSR1, lambda *_: time.sleep(600))")
    os.kill(pid := repo.json("serve", "ensure", env=env)["pid"], signal.SIGUSR1)
    assert repo.json("serve", "ensure")["pid"] not in (pid, None)


def test_a_server_that_is_silent_because_it_computes_is_kept(repo, tmp_path):
    code = "def compute(*_):\n end = time.time() + 15\n while time.time() < end: pass\n"
    env = preamble(tmp_path, code + "signal.signal(signal.SIGUSR1, compute)")
    pid = repo.json("serve", "ensure", env=env)["pid"]
    os.kill(pid, signal.SIGUSR1)
    assert repo.json("serve", "ensure")["pid"] == pid


def test_a_slow_call_and_a_slow_start_are_waited_for(repo, tmp_path):
    with Client(repo, env=preamble(tmp_path, "time.sleep(7)")) as client:
        client.call("peers")
        with contextlib.closing(sqlite3.connect(repo.state / "state.db", 30, check_same_thread=False)) as db:
            db.execute("BEGIN IMMEDIATE")
            threading.Timer(8, db.rollback).start()
            assert client.call("decision", what="slow", why="y")["id"] == 1
        assert server_pid(repo) == int((tmp_path / "site/pid").read_text())


def half_sent(url, number):
    place = urlsplit(url)
    head = f"POST {place.path}/mcp HTTP/1.1\r\nHost: {place.netloc}\r\nContent-Type: application/json\r\n"
    connection = socket.create_connection((place.hostname, place.port), 30)
    connection.sendall(["", head, f"{head}Content-Length: 100\r\n\r\n{{"][number % 3].encode())
    return connection


@pytest.fixture
def cramped_url(repo):
    repo.prefix = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh"]
    url = repo.json("serve", "ensure")["url"]
    repo.prefix = []
    return url


def test_half_sent_requests_time_out_and_do_not_crowd_out_real_ones(repo, cramped_url):
    pid = server_pid(repo)
    with contextlib.ExitStack() as stack:
        stream = stack.enter_context(open_request(f"{cramped_url}/events"))
        held = [stack.enter_context(half_sent(cramped_url, number)) for number in range(200)]
        with Client(repo) as client:
            assert client.call("questions") == {"questions": []}
        for connection in held:
            with contextlib.suppress(ConnectionResetError):
                assert connection.recv(1) == b""
        repo.run("decision", "a", "--why", "b")
        assert b"event: decision\n" in stream
        assert server_pid(repo) == pid
    assert (repo.state / "server.log").read_text() == ""


def test_event_streams_leave_room_for_calls(repo, cramped_url):
    with contextlib.ExitStack() as stack:
        streams = [stack.enter_context(open_request(f"{cramped_url}/events")) for _ in range(70)]
        assert streams[-1].status == 409 and b"close one" in streams[-1].read()
        assert fetch(f"{cramped_url}/api/v1/peers")[0] == 200
        streams[0].close()
        eventually(lambda: stack.enter_context(open_request(f"{cramped_url}/events")).status == 200)


def test_the_relay_neither_ignores_sigchld_nor_keeps_a_zombie(repo):
    def ps(*arguments):
        return subprocess.check_output([needs("ps"), *arguments], text=True).split()

    with Client(repo) as client:
        client.call("peers")
        (ignored,) = ps("-o", "sigignore=", "-p", str(client.process.pid))
        assert not int(ignored, 16) & 1 << (signal.SIGCHLD - 1)
        repo.run("serve", "stop")
        assert str(client.process.pid) not in ps("-A", "-o", "ppid=")
