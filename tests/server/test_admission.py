"""Only the server's own user gets in, and our clients talk only to their own server."""

import asyncio
import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from majordomus.processes import look_up
from tests.server.clients import Client, fetch
from tests.support import MAJORDOMUS, eventually, needs

STRANGER = 54321
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")


def as_stranger():
    return [needs("setpriv"), f"--reuid={STRANGER}", f"--regid={STRANGER}", "--clear-groups"]


def curl(*arguments, prefix=()):
    command = [*prefix, needs("curl"), "-qsg", "--noproxy", "*", "-m", "20", "-w", "\n%{http_code}", *arguments]
    text, _, status = subprocess.run(command, capture_output=True, text=True, cwd="/").stdout.rpartition("\n")
    return int(status), text


def decision(url):
    return "-H", "Content-Type: application/json", "-d", '{"what": "x", "why": "y"}', f"{url}/api/v1/decision"


@contextlib.contextmanager
def strangers_socket(family=socket.AF_INET):
    os.seteuid(STRANGER)
    try:
        made = socket.socket(family)
    finally:
        os.seteuid(0)
    with made:
        yield made


@needs_root
def test_another_user_who_knows_the_url_is_refused(repo, url):
    for request in ([f"{url}/api/v1/peers"], [f"{url}/events"], [f"{url}/cockpit?key=guess"], decision(url)):
        assert curl(*request, prefix=as_stranger())[0] == 403
    assert repo.sql("SELECT what FROM decisions") == []
    assert [curl(f"{url}/api/v1/peers")[0], curl(*decision(url))[0]] == [200, 200]


@needs_root
def test_a_client_that_has_already_closed_does_not_pass_for_root(repo, url):
    place, pid, body = urlsplit(url), repo.json("serve", "status")["pid"], '{"what": "x", "why": "y"}'
    head = f"POST {place.path}/api/v1/decision HTTP/1.1\r\nHost: {place.netloc}\r\nContent-Type: application/json"
    os.kill(pid, signal.SIGSTOP)
    with strangers_socket() as client:
        client.connect((place.hostname, place.port))
        client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    os.kill(pid, signal.SIGCONT)
    assert fetch(f"{url}/api/v1/decision", {"what": "ours", "why": "y"})[0] == 200
    repo.run("serve", "stop")
    assert repo.sql("SELECT what FROM decisions") == [("ours",)]


@pytest.fixture(params=["by_netlink", "by_proc", "by_lsof"])
def owner_of(request):
    from majordomus.server import socket_owner

    if request.param == "by_lsof":
        needs("lsof")
    elif sys.platform != "linux":
        pytest.skip("only Linux has this source")
    return getattr(socket_owner, request.param)


@pytest.mark.parametrize(("family", "host"), [(socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::ffff:127.0.0.1")])
def test_each_source_names_the_owner_until_the_client_closes(owner_of, family, host):
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(family) as client:
        client.connect((host, listener.getsockname()[1]))
        accepted, address = listener.accept()
        with accepted:
            assert owner_of(address, listener.getsockname()) == os.geteuid()
            client.close()
            assert owner_of(address, listener.getsockname()) is None
        assert owner_of(listener.getsockname(), address) is None, "a listener is nobody's connection"


@needs_root
def test_each_source_tells_the_clients_end_from_ours(owner_of):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f"exec 3<>/dev/tcp/127.0.0.1/{listener.getsockname()[1]}; read -r"
        with subprocess.Popen([*as_stranger(), "bash", "-c", script], stdin=subprocess.PIPE, cwd="/"):
            accepted, address = listener.accept()
            with accepted:
                assert owner_of(address, listener.getsockname()) == STRANGER


@needs_root
def test_with_host_a_local_stranger_is_refused_and_a_remote_caller_reads(repo):
    """Two private network namespaces stand for this machine and another."""
    if subprocess.run([needs("unshare"), "-n", "true"], capture_output=True).returncode:
        pytest.skip("network namespaces are not allowed here")
    with contextlib.ExitStack() as stack:

        def machine():
            holder = stack.enter_context(subprocess.Popen(["unshare", "-n", "sleep", "600"]))
            stack.callback(holder.kill)
            eventually(lambda: look_up(holder.pid).name == "sleep")
            return holder.pid, [needs("nsenter"), "-n", "-t", str(holder.pid)]

        (_, here), (other_pid, there) = machine(), machine()
        subprocess.run([*here, needs("ip"), *f"link add v type veth peer v netns {other_pid}".split()], check=True)
        for prefix, address in ((here, "198.51.100.1"), (there, "198.51.100.2")):
            steps = f"link set lo up\naddress add {address}/24 dev v\nlink set v up\n"
            subprocess.run([*prefix, "ip", "-batch", "-"], input=steps.encode(), check=True)
        command = [*here, MAJORDOMUS, "serve", "ensure", "--host", "0.0.0.0", "--format", "json"]
        url = json.loads(subprocess.check_output(command, cwd=repo.root))["url"].replace("127.0.0.1", "198.51.100.1")
        peers = f"{url}/api/v1/peers"

        assert curl(peers, prefix=[*here, *as_stranger()])[0] == 403
        assert curl(peers, prefix=here)[0] == 200
        assert curl(peers, prefix=there)[0] == 200
        assert curl(*decision(url), "-H", "X-Forwarded-For: 127.0.0.1", prefix=there)[0] == 403
        assert curl(*decision(url), "-H", f"@{repo.state}/server.key", prefix=there)[0] == 403
        assert curl(peers, "-H", "Majordomus-Session: s", prefix=there)[0] == 403


def url_of_server_whose_system_says(repo, tmp_path, function, answer):
    code = f"from majordomus.server import socket_owner\nsocket_owner.{function} = lambda *_: {answer}\n"
    (tmp_path / "sitecustomize.py").write_text(code)
    return repo.json("serve", "ensure", env={"PYTHONPATH": str(tmp_path)})["url"]


def test_a_remote_caller_can_only_read(repo, tmp_path):
    url = url_of_server_whose_system_says(repo, tmp_path, "is_own_address", False)
    assert [curl(f"{url}/api/v1/peers")[0], curl(*decision(url))[0]] == [200, 403]


def test_an_unknown_owner_is_refused_and_both_remedies_work(repo, tmp_path, home):
    blind_url = url_of_server_whose_system_says(repo, tmp_path, "owner_of", None)  # As on WSL 1.
    status, refusal = fetch(f"{blind_url}/api/v1/peers")
    assert status == 403 and str(repo.root.parent) not in refusal["error"]
    with Client(repo) as client:
        assert client.call("questions") == {"questions": []}

    _, option, _, command, _ = refusal["error"].split("`")
    script = f'curl -qsf --noproxy "*" {option} "$0/api/v1/questions"'
    assert json.loads(subprocess.check_output(["sh", "-c", script, blind_url], cwd=repo / "src")) == {"questions": []}

    repo.run(*command.split()[1:], env={"BROWSER": "true"})
    entrance = (repo.state / "open.html").read_text().partition("url=")[2].partition('"')[0]
    assert curl("-L", "-c", str(home / "cookies"), entrance)[0] == 200
    assert curl("-b", str(home / "cookies"), *decision(blind_url))[0] == 200


def test_a_browser_whose_owner_is_known_is_given_no_cookie(repo, url):
    assert repo.run("serve", "open", env={"BROWSER": "true"}).out.strip() == f"{url}/cockpit"
    entrance = (repo.state / "open.html").read_text().partition("url=")[2].partition('"')[0]
    status, text = curl("-i", entrance)
    assert status == 303 and "set-cookie" not in text.lower()


def listening_on(port):
    """None while the last thread of a killed process still holds the port."""
    with suppress(OSError):
        return socket.create_server(("127.0.0.1", port))


def test_nothing_is_sent_to_whoever_holds_the_port_after_a_crash(repo):
    with Client(repo) as client:
        client.call("peers")
        server = repo.json("serve", "status")
        os.kill(server["pid"], signal.SIGKILL)
        eventually(lambda: not look_up(server["pid"]))
        taken = eventually(lambda: listening_on(urlsplit(server["url"]).port))
        received = []

        async def listen_during_a_call():
            async def record(reader, writer):
                received.append(await reader.read(65536))
                writer.close()

            async with await asyncio.start_server(record, sock=taken):
                return await asyncio.to_thread(client.call, "decision", what="private", why="y")

        assert asyncio.run(listen_during_a_call())["what"] == "private"
    assert b"".join(received) == b""


def test_the_servers_files_are_private_whatever_they_were(repo):
    repo.write({".git/majordomus/server.log": "", ".git/majordomus/server.lock": ""})
    repo.run("serve", "stop", "--keep-address")
    repo.run("serve", "open", env={"BROWSER": "true"})
    files = [*repo.state.glob("server.*"), repo.state / "open.html"]
    names = ["server.log", "server.lock", "server.json", "server.key", "server.address", "server.keep-address"]
    assert {path.name: path.stat().st_mode & 0o777 for path in files} == dict.fromkeys([*names, "open.html"], 0o600)
