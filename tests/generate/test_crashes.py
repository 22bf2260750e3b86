"""Killed, out of space or run twice at once: every file is wholly old or new, and the next run mends the rest."""

import errno
import itertools
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from majordomus.errors import Refusal
from majordomus.generate import apply, operations, removing
from majordomus.git.checkout import find_checkout


@pytest.fixture
def changing(repo):
    """A committed repository with a change pending that creates, updates and deletes; and its end state."""
    repo.write({".ai/repo/rules/old.md": "Old.", ".ai/repo/rules/kept.md": "One.", ".mcp.json": "{ }"})
    repo.run("generate")
    (repo / ".ai/repo/rules/old.md").unlink()
    repo.write({".ai/repo/rules/new.md": "New.", ".ai/repo/rules/kept.md": "Two."})
    repo.policy("mcp_servers: {db: {command: db}}")
    repo.commit()
    repo.run("generate")
    return repo.snapshot()


def reset(repo):
    repo.git("reset", "-q", "--hard")
    repo.git("clean", "-qfd")
    return repo.snapshot()


def generate_until_killed(repo, step):
    if not (child := os.fork()):
        steps, generator = itertools.count(), os.getpid()

        def audit(event, arguments):
            writes = event in ("os.rename", "os.remove", "os.chmod") or (event == "open" and arguments[2] & os.O_WRONLY)
            is_own = os.getpid() == generator  # Not the child that renders a prompt.
            if writes and is_own and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(audit)
        try:
            operations.generate(find_checkout(str(repo.root)))
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("then", ["again", "undo"])
def test_killed_at_each_write(repo, changing, then):
    checkout = find_checkout(str(repo.root))
    for step in itertools.count():
        old = reset(repo)
        if not generate_until_killed(repo, step):
            break
        for name, content in repo.snapshot(".ai").items():
            assert name.endswith(".majordomus-tmp") or content in (old.get(name), changing.get(name)), (step, name)
        if then == "undo":
            removing.remove(checkout)
            assert repo.snapshot(".ai") == {".mcp.json": b"{ }", "docs/guide.md": b"one\n", "src/app.py": b"one\n"}
        else:
            operations.generate(checkout)
            assert repo.snapshot() == changing, step
    assert step > 20


def test_a_disk_that_fills_at_each_write(repo, changing, monkeypatch):
    old, write = reset(repo), apply.write_new
    for step in itertools.count():
        room = iter(range(step))

        def filling(path, content, mode, room=room):
            write(path, content[:1], mode)
            if next(room, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            write(path, content, mode)

        monkeypatch.setattr(apply, "write_new", filling)
        try:
            operations.generate(find_checkout(str(repo.root)))
            break
        except Refusal as refusal:
            assert "(No space left on device); nothing was changed" in str(refusal)
            assert repo.snapshot() == old
    assert step > 5 and repo.snapshot() == changing


def test_several_at_once(repo, changing):
    reset(repo)
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: repo.run("generate").out, range(4)))
    assert reports.count("Everything is current.\n") == 3 and repo.snapshot() == changing
