"""The server answers a hook as the hook itself would, and a server that cannot answer loses nothing."""

import contextlib
import json
import marshal
import os
import shutil
import signal
import socket
import time

import pytest

from majordomus.channel import SOCKET_NAME, receive, send
from majordomus.processes import look_up
from tests.server.clients import Client, fetch
from tests.support import PROJECT, eventually, preamble

# This runs in the server, and does something to it at one moment of a call.
AROUND_THE_CALL = """
import majordomus.capabilities.hooks as hooks
record = hooks.session_event
def interrupted(place, agent, event, *arguments, **options):
    if event.kind == {kind!r}: {before}
    reply = record(place, agent, event, *arguments, **options)
    if event.kind == {kind!r}: {after}
    return reply
hooks.session_event = interrupted
"""
KILL, STOP, HANG = "signal.raise_signal(signal.SIGKILL)", "signal.raise_signal(signal.SIGSTOP)", "time.sleep(600)"
OPEN = "import sqlite3; db = sqlite3.connect(place.checkout.state_dir + '/state.db', 30); "
LOCK = OPEN + "db.execute('BEGIN IMMEDIATE'); "


def interrupted(tmp_path, kind="edit", before="pass", after="pass"):
    return preamble(tmp_path, AROUND_THE_CALL.format(kind=kind, before=before, after=after))


def payload(repo, session="s"):
    return json.dumps({"session_id": session, "cwd": str(repo.root), "tool_input": {"file_path": "src/app.py"}})


def hook(repo, event="edit", **options):
    options.setdefault("stdin", payload(repo))
    return repo.run("capture", "session", "--provider", "claude-code", "--event", event, **options)


def edits_and_their_events(repo):
    return repo.sql("SELECT (SELECT count(*) FROM edits), count(*) FROM events WHERE kind = 'session.edited'")[0]


def assert_it_answers_itself_once(repo):
    assert not hook(repo).by_server
    assert edits_and_their_events(repo) == (1, 1)


@contextlib.contextmanager
def strangers_listener(repo):
    """This process at the server's socket. It must be connected to, and be sent nothing."""
    with socket.socket(socket.AF_UNIX) as listener:
        with contextlib.chdir(repo.state):
            listener.bind(SOCKET_NAME)
        listener.listen()
        listener.settimeout(30)
        yield listener
        with listener.accept()[0] as connection:
            assert connection.recv(1) == b""


@contextlib.contextmanager
def connected(repo):
    with socket.socket(socket.AF_UNIX) as connection:
        with contextlib.chdir(repo.state):
            connection.connect(SOCKET_NAME)
        yield connection


def send_call(connection, repo, session, seconds=30):
    call = {"provider": "claude-code", "event": "edit", "payload": payload(repo, session).encode(), "call_id": session}
    call |= {"parent": os.getpid(), "folder": str(repo.root), "variables": dict(os.environ)}
    send(connection, marshal.dumps(call | {"deadline": time.monotonic() + seconds}), pytest.fail)


def test_it_is_reached_from_a_worktrees_subfolder_under_a_long_path(repo, tmp_path):
    (tmp_path / ("deep" * 40)).mkdir()
    repo.root = repo.root.rename(tmp_path / ("deep" * 40) / "repo")
    other = repo.worktree("other")
    relative = json.dumps({"session_id": "s", "cwd": ".", "tool_input": {"file_path": "app.py"}})
    with repo.server():
        assert hook(other, stdin=relative, folder="src").by_server
        assert (repo.state / SOCKET_NAME).stat().st_mode & 0o777 == 0o600
    assert repo.sql("SELECT worktree, path FROM edits") == [(str(other.root), "src/app.py")]
    repo.run("serve", "stop")
    assert not (repo.state / SOCKET_NAME).exists()


def test_the_callers_process_counts_and_the_servers_does_not(repo, sleepers):
    with repo.server(env={"CLAUDE_PID": str(sleepers.start().pid)}):
        assert hook(repo, "start").by_server
    assert repo.sql("SELECT process FROM sessions") == [(look_up(os.getpid()).identity,)]


def test_git_runs_with_the_callers_variables_for_hooks_and_mcp_calls(repo, tmp_path):
    def ignoring(name):
        (tmp_path / name).write_text(name)
        return {
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": "core.excludesFile",
            "GIT_CONFIG_VALUE_0": str(tmp_path / name),
        }

    repo.write({"by-server.txt": "", "by-caller.txt": ""})
    with repo.server(env=ignoring("by-server.txt")), Client(repo, env=ignoring("by-caller.txt")) as client:
        started = hook(repo, "start", env=ignoring("by-caller.txt"))
        assert started.by_server
        for text in (started.out, client.call("context")["text"]):
            assert "1 changed file: by-server.txt" in text
        url = f"{repo.json('serve', 'status')['url']}/api/v1/context"
        without_the_key = fetch(url, Majordomus_Variables=json.dumps(ignoring("by-caller.txt")))
        assert "1 changed file: by-caller.txt" in without_the_key[1]["text"]


def test_hooks_keep_the_server_alive(repo, sleepers):
    agent = sleepers.start()
    repo.policy("session: {}")
    repo.session("s", pid=agent.pid).hook("end")
    pid = eventually(lambda: repo.json("serve", "status")["pid"])
    for _ in range(12):  # Longer than a server with no client stays.
        assert hook(repo, "end").by_server
        time.sleep(1)
    eventually(lambda: not look_up(pid))


def test_another_repositorys_event_is_not_for_this_server(repo):
    other = repo.clone()
    with repo.server():
        assert not hook(repo, stdin=payload(other)).by_server
    assert (edits_and_their_events(repo), edits_and_their_events(other)) == ((0, 0), (1, 1))


def test_an_unknown_event_is_a_usage_error(repo):
    with repo.server():
        assert "'nap' is not one of" in hook(repo, "nap", code=2).err


def test_a_server_that_has_crashed(repo):
    with repo.server() as pid:
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: not look_up(pid))
    assert_it_answers_itself_once(repo)
    with repo.server():
        assert hook(repo).by_server


def test_a_server_that_is_starting(repo, tmp_path):
    once_it_has_signed_the_lock = f"os.pwrite = lambda *arguments, write=os.pwrite: (write(*arguments), {HANG})"
    with Client(repo, env=preamble(tmp_path, once_it_has_signed_the_lock)):
        eventually((tmp_path / "site/pid").exists)
        assert_it_answers_itself_once(repo)
        assert repo.json("serve", "status")["state"] == "starting"


def test_a_server_that_cannot_make_its_socket(repo, tmp_path):
    code = "import socketserver\ndef refuse(_): raise PermissionError(1, 'no sockets')\n"
    with repo.server(env=preamble(tmp_path, code + "socketserver.TCPServer.server_bind = refuse")):
        assert_it_answers_itself_once(repo)
    assert "no sockets" in (repo.state / "server.log").read_text()


def test_a_server_of_another_version_is_left_alone_unless_it_is_stopped(repo, tmp_path):
    release = tmp_path / "release"
    for folder in ("majordomus", "share", "docs", "templates"):
        shutil.copytree(PROJECT / folder, release / folder)
    (release / "majordomus/__init__.py").write_text('__version__ = "99.0.0"')
    with repo.server(env={"PYTHONPATH": str(release)}) as pid:
        assert_it_answers_itself_once(repo)
        assert repo.json("serve", "status")["version"] == "99.0.0"
        os.kill(pid, signal.SIGSTOP)
        eventually(lambda: look_up(pid).is_stopped)
        hook(repo)
        assert not look_up(pid)


@pytest.mark.parametrize(
    "moment",
    [
        {"before": KILL},
        {"after": KILL},
        {"before": LOCK + STOP},
        {"after": STOP},
        {"before": LOCK + HANG},
        {"after": HANG},
    ],
    ids=["killed-before", "killed-after", "stopped-with-lock", "stopped-after", "hung-with-lock", "hung-after"],
)
def test_a_call_that_is_cut_off_counts_once_and_gets_its_reply(repo, tmp_path, moment):
    repo.session("holder").edit("src/app.py")
    with repo.server(env=interrupted(tmp_path, **moment)) as pid:
        # A second judgement of the same edit would let it pass, as it does for an agent that repeats it.
        denied = hook(repo)
        assert not denied.by_server and "held back once" in denied.out
        eventually(lambda: not look_up(pid))
    assert hook(repo).out == "" and repo.peers()["s"]["edited"] == ["src/app.py"]


def test_the_end_event_is_recorded_although_the_server_hangs(repo, tmp_path):
    session = repo.session("s")
    with repo.server(env=interrupted(tmp_path, "end", before=LOCK + HANG)):
        session.hook("end")
    assert repo.peers()["s"]["left"] == "ended"


def test_a_payload_larger_than_the_sockets_buffer_does_not_wait_on_a_stopped_server(repo):
    with repo.server() as pid:
        os.kill(pid, signal.SIGSTOP)
        assert not hook(repo, stdin=payload(repo) + " " * 5_000_000).by_server
    assert edits_and_their_events(repo) == (1, 1) and not look_up(pid)


@pytest.mark.faults("server, answering a hook: ZeroDivisionError")
def test_a_failure_of_the_servers_own_is_logged_without_the_payload(repo, tmp_path):
    with repo.server(env=interrupted(tmp_path, before="1 / 0")):
        assert_it_answers_itself_once(repo)
    assert "ZeroDivisionError" in repo.faults()
    assert "src/app.py" not in repo.faults() + (repo.state / "server.log").read_text()


def test_a_call_whose_hook_has_left_or_whose_time_is_up_is_not_carried_out(repo):
    with repo.server() as pid:
        os.kill(pid, signal.SIGSTOP)
        eventually(lambda: look_up(pid).is_stopped)
        with connected(repo) as connection:
            send_call(connection, repo, "left")
        os.kill(pid, signal.SIGCONT)
        with connected(repo) as connection:
            send_call(connection, repo, "late", seconds=-1)
            assert connection.recv(1) == b""
        with connected(repo) as connection:
            send_call(connection, repo, "waiting")
            assert receive(connection, pytest.fail) == b""
    assert list(repo.peers()) == ["waiting"]


def test_nothing_is_sent_to_a_listener_that_is_not_the_server(repo):
    with repo.server():
        (repo.state / SOCKET_NAME).unlink()
        with strangers_listener(repo):
            assert_it_answers_itself_once(repo)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")
class TestAnotherUser:
    NOBODY = 65534

    @contextlib.contextmanager
    def as_nobody(self):
        os.seteuid(self.NOBODY)
        try:
            yield
        finally:
            os.seteuid(0)

    def test_is_sent_nothing_even_if_the_lock_names_its_process(self, repo):
        repo.write({".git/majordomus/server.lock": look_up(os.getpid()).identity})
        with strangers_listener(repo) as listener:
            with self.as_nobody():
                listener.listen()  # The system notes the listener's user anew.
            assert_it_answers_itself_once(repo)

    def test_is_not_answered_even_if_the_folder_is_open(self, repo):
        with repo.server(), socket.socket(socket.AF_UNIX) as connection:
            for path in (repo.state, repo.state / SOCKET_NAME):
                path.chmod(0o777)
            with contextlib.chdir(repo.state), self.as_nobody():
                connection.connect(SOCKET_NAME)
            with pytest.raises(ConnectionError):
                send_call(connection, repo, "stranger")
                receive(connection, pytest.fail)
        assert not repo.peers()


def test_the_server_lets_go_of_a_database_that_was_replaced(repo):
    hook = ("capture", "session", "--provider", "claude-code", "--event", "start")
    with repo.server():
        for name in ("one", "two"):
            repo.run(*hook, stdin=json.dumps({"session_id": name, "cwd": "."}))
        os.unlink(f"{repo.root}/.git/majordomus/state.db")
        for name in ("three", "four"):
            assert repo.run(*hook, stdin=json.dumps({"session_id": name, "cwd": "."})).by_server
        assert len(repo.sql("SELECT session FROM sessions")) == 2
