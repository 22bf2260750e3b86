import os
import re
import shutil

import pytest
from hypothesis import HealthCheck, settings

from majordomus.processes import look_up
from tests.support import Repo, Sleepers

INHERITED = ("MAJORDOMUS_", "CLAUDE", "CODEX_", "GEMINI_", "OPENCODE", "XDG_", "GIT_", "DIRENV_", "NO_COLOR")
# The tests in these files run twice: with a server that answers their hooks, and with none.
HOOK_DRIVEN = ("test_harmless.py", "test_collisions.py", "test_briefing.py", "test_handovers.py")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_generate_tests(metafunc):
    test = metafunc.definition
    if test.path.name in HOOK_DRIVEN and "repo" in metafunc.fixturenames and not test.get_closest_marker("no_server"):
        metafunc.parametrize("hooks_answered", ["in-process", "by-server"], indirect=True)


@pytest.fixture(autouse=True)
def hooks_answered(request, home, monkeypatch):
    """With a server, every hook must be answered by it, unless the test expects faults: a failed call is retried."""
    if getattr(request, "param", None) != "by-server":
        yield
        return
    monkeypatch.setattr(Repo, "insists_on_server", not request.node.get_closest_marker("faults"))
    with request.getfixturevalue("repo").server() as pid:
        yield
        assert look_up(pid), "the server was ended"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home, git configuration or agent session."""
    for name in list(os.environ):
        if name.startswith(INHERITED) and name != "MAJORDOMUS_TEST_ISOLATED":
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return folder


@pytest.fixture(autouse=True)
def no_unexpected_fault(request, tmp_path):
    """A crashed hook is as silent as a content one. `@pytest.mark.faults(TEXT...)` names the entries to expect."""
    yield
    expected = [text for mark in request.node.iter_markers("faults") for text in mark.args]
    logs = [log.read_text() for log in tmp_path.rglob("majordomus/faults.log*")]
    entries = [entry for log in logs for entry in re.split(r"(?m)^(?=\d{4}-)", log) if entry]
    assert [entry for entry in entries if not any(text in entry for text in expected)] == []


@pytest.fixture
def bare(tmp_path):
    """A git repository that has never seen majordomus."""
    made = Repo.create(tmp_path / "it's a $hop é")
    yield made
    if (made.state / "server.lock").exists():
        made.run("serve", "stop")


@pytest.fixture
def repo(bare, tmp_path_factory):
    """Supervised for the three agents, committed, and starting no server by itself. Later ones copy the first."""
    first = tmp_path_factory.getbasetemp() / "first-repo"
    if first.exists():
        shutil.rmtree(bare.root)
        shutil.copytree(first, bare.root, symlinks=True)
        bare.git("update-index", "-q", "--refresh")
        return bare
    bare.write({"src/app.py": "one\n", "docs/guide.md": "one\n"})
    bare.run("init", "--provider", "claude-code", "--provider", "codex", "--provider", "gemini")
    bare.policy("session: {ensure_server_on_start: false}")
    bare.commit()
    shutil.copytree(bare.root, first, symlinks=True)
    return bare


@pytest.fixture
def sleepers():
    with Sleepers() as processes:
        yield processes
