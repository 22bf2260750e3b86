"""A whole day, from the wheel and with nothing committed: five tasks, three real agents, and all of it landed."""

import contextlib
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests import support
from tests.agents.harness import AGENTS, wait_until
from tests.agents.harness.reader import RESTING, Reader

FILES = {
    "Makefile": "test:\n\t@for file in src/*.sh; do sh $$file || exit 1; done\n",
    "src/shop.sh": "true\n",
}
PLAN = [
    ("Refund model", ["src/model.sh"], [], "Ask: Which currency?\nWrite src/model.sh: CURRENCY=ANSWER"),
    ("Refund guide", ["CHANGES.md", "GUIDE.md"], [], "Write CHANGES.md: A guide\nWrite GUIDE.md: How to refund"),
    ("Refund totals", ["src/totals.sh"], [], "Write src/totals.sh: TOTAL=3\nWrite CHANGES.md: Totals"),
    ("Refund route", ["src/route.sh"], [1], "Write src/route.sh: . src/model.sh; test $CURRENCY = EUR"),
    ("Refund report", ["src/report.sh"], [3], "Write src/report.sh: . src/totals.sh; test $TOTAL = 3"),
]


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The folder of a `majordomus` from the wheel. With no network, its libraries are those of the tests."""
    place = tmp_path / "installed"
    venv.create(place, symlinks=True)
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", place], cwd=support.PROJECT, check=True
    )
    install = ["pip", "install", "--offline", "--no-deps", "--compile-bytecode", "--python", place / "bin/python"]
    subprocess.run([sys.executable, "-m", "uv", *install, *place.glob("*.whl")], check=True)
    (packages,) = place.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.setattr(support, "MAJORDOMUS", str(place / "bin/majordomus"))
    return place / "bin"


@pytest.fixture
def enter(installed, home, bare):
    """Type an agent's bare name in a new terminal."""
    with contextlib.ExitStack() as agents:

        def start(name, checkout, **options):
            agent = agents.enter_context(AGENTS[name](home, path=[installed]))
            for trusted in (bare, checkout):
                agent.trust(trusted.root)
            reader = Reader(agent, checkout.root, **options)
            terminal = agent.terminal(checkout.root, rc=". ~/.bashrc")
            terminal.type(agent.command)
            return reader, terminal

        yield start


def test_the_day(bare, installed, enter, home):
    def state(task):
        return bare.json("task", "show", task)["task"]["state"]

    def attached(provider):
        return [peer for peer in bare.peers().values() if peer["provider"] == provider and peer["attached"]]

    def until(condition, reader):
        wait_until(condition, 90, lambda: reader.news[-3000:] + bare.run("peers").out)

    def leave(terminal, provider):
        before = len(attached(provider))
        terminal.type("/exit")
        wait_until(lambda: len(attached(provider)) < before, 60, lambda: terminal.text[-2000:])

    bare.write(FILES)
    bare.commit()
    for name in ("claude-code", "codex", "copilot"):
        AGENTS[name](home).close()  # It has been used before, so its settings are there.
    bare.run("agents", "setup", "--write")
    bare.run("shell", "setup", "--shell", "bash", "--write")
    bare.run("init", "--local")
    for intent, scope, after, details in PLAN:
        bare.run("task", "add", intent, "--scope", *scope, "--details", details, *(f"--after={one}" for one in after))
    model, guide, totals = (
        support.Repo(bare.run("worktree", "create", name).out.strip()) for name in ("model", "guide", "totals")
    )

    # Claude Code asks. Codex reaches its limit while it holds a file, which Copilot then reaches for.
    claude, claude_terminal = enter("claude-code", model)
    until(lambda: any(peer["waiting_for"] == "question" for peer in attached("claude-code")), claude)
    codex, codex_terminal = enter("codex", guide, limit_after="CHANGES.md")
    until(lambda: any(peer["status"] == "stalled" for peer in attached("codex")), codex)
    copilot, copilot_terminal = enter("copilot", totals)
    until(lambda: state(3) == "done", copilot)
    assert "Overlap on CHANGES.md" in copilot.sent

    bare.run("question", "answer", 1, "EUR")
    until(lambda: state(1) == "done", claude)

    bare.run("takeover", attached("codex")[0]["session"])
    codex.agent.kill()
    codex_terminal.close()
    successor, successor_terminal = enter("claude-code", guide)
    until(lambda: state(2) == "done", successor)

    bare.run("land", 1)
    bare.run("land", 3)
    successor_terminal.wait_for(RESTING)
    assert "conflicts with main in CHANGES.md" in bare.run("land", 2, code=1).out
    successor_terminal.type("go on")
    until(lambda: state(2) == "done", successor)
    successor_terminal.wait_for(RESTING, 2)
    bare.run("land", 2)

    # The two that waited are taken where the other's dependency was written, so each must merge the trunk first.
    leave(claude_terminal, "claude-code")
    leave(successor_terminal, "claude-code")
    leave(copilot_terminal, "copilot")
    for task, name, checkout in [(4, "copilot", totals), (5, "claude-code", model)]:
        reader, terminal = enter(name, checkout)
        until(lambda task=task: state(task) == "done", reader)
        terminal.wait_for(RESTING)
        leave(terminal, name)
        bare.run("land", task)

    assert [state(task) for task in range(1, 6)] == ["landed"] * 5
    assert sorted(bare.read("CHANGES.md").splitlines()) == ["A guide", "Totals"]
    subprocess.run(["make", "test"], cwd=bare.root, check=True)
    bare.run("worktree", "prune")
    assert len(bare.git("worktree", "list").splitlines()) == 1
    assert bare.git("status", "--porcelain", "--ignored") == bare.faults() == ""
