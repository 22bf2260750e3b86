"""The address lasts, unless another person could take its port meanwhile."""

import os
import pwd
import socket
from urllib.parse import urlsplit

import pytest

from majordomus.server.lifetime import take_address

ME = (os.getuid(), "/bin/zsh")
SERVICES = [(0, "/bin/bash"), (101, "/bin/bash"), (998, "/bin/false"), (65534, "/usr/sbin/nologin")]
COLLEAGUE = (54321, "/bin/bash")


@pytest.fixture
def start_among(tmp_path, monkeypatch):
    def start(*accounts):
        entries = [pwd.struct_passwd(("name", "x", uid, uid, "", "/", shell)) for uid, shell in accounts]
        monkeypatch.setattr(pwd, "getpwall", lambda: entries)
        listener, address = take_address(str(tmp_path), "127.0.0.1")
        listener.close()
        return address

    return start


def test_it_stays_until_the_machine_has_another_person(start_among):
    first = start_among(ME, *SERVICES)
    assert start_among(ME, *SERVICES) == first
    assert start_among(ME, *SERVICES, COLLEAGUE).secret != first.secret
    assert start_among(ME, *SERVICES).secret != first.secret


@pytest.mark.parametrize("accounts", [[ME, COLLEAGUE], []], ids=["listed", "in a directory"])
def test_it_changes_on_a_shared_machine(start_among, accounts):
    assert start_among(*accounts).secret != start_among(*accounts).secret


def test_on_request_it_stays_unless_it_is_taken_given_up_or_for_other_machines(repo):
    def restart(*options):
        repo.run("serve", "stop", *options)
        return urlsplit(repo.json("serve", "ensure")["url"])

    first = restart("--keep-address")
    assert (repo.state / "server.address").stat().st_mode & 0o777 == 0o600
    assert urlsplit(repo.json("serve", "ensure", "--host", "127.0.0.2")["url"]).path != first.path
    assert restart() == first
    repo.run("serve", "stop")
    with socket.create_server((first.hostname, first.port)):
        moved = restart()
    assert moved.port != first.port and moved.path != first.path
    assert restart("--new-address").path != moved.path
    assert not (repo.state / "server.keep-address").exists()
