"""One contract for every real agent, with a tracked layer and with a local one."""

import os
import re

import pytest

from majordomus.providers.registry import PROVIDERS
from tests.agents.harness import AGENTS, wait_until
from tests.agents.test_entering import wrapper_lines
from tests.support import MAJORDOMUS

ONCE = ("Other agents may be working here", "Majordomus briefing for", "ALWAYS-RULE")


def supervise(bare, mode):
    """Gives the checkout to work in. A local layer's is a worktree that plain git has made."""
    bare.write({"src/app.py": "one\n"})
    if mode == "tracked":
        bare.write({".ai/repo/rules/always.md": "ALWAYS-RULE\n"})
        bare.run("init", *(f"--provider={name}" for name in PROVIDERS))
        bare.commit()
        return bare
    bare.commit()
    bare.run("init", "--local")
    bare.write({".git/.ai/repo/rules/always.md": "ALWAYS-RULE\n"})
    bare.run("agents", "setup", "--write")
    return bare.worktree("plain")


@pytest.mark.parametrize("mode", ["tracked", "local"])
@pytest.mark.parametrize("name", AGENTS)
def test_the_contract(bare, launch, name, mode):
    agent = launch(name)
    repo = supervise(bare, mode)
    for checkout in {bare.root, repo.root}:
        agent.trust(checkout)
    repo.session("holder", "cursor" if name == "codex" else "codex")
    repo.run("announce", "theirs", "--scope", "src/held.txt", session="holder")
    repo.write({"src/held.txt": "theirs\n"})

    agent.script(
        agent.mcp("majordomus", "announce", {"intent": "BY-MCP", "scope": ["."]}),
        agent.write(repo / "src/held.txt", "mine\n"),
        agent.write(repo / "src/half-done.txt", "x\n"),
        agent.pause(),
    )
    terminal = agent.terminal(repo / ("src" if mode == "local" else "."), rc=wrapper_lines(repo, "bash"))
    terminal.type(agent.command)
    last = agent.wait_until_paused()

    first = agent.requests[0]
    assert any("Start a session in" in message for message in first.user_messages)
    for request in (first, last):
        assert {text: request.text.count(text) for text in ONCE} == dict.fromkeys(ONCE, 1)
    assert "Overlap on src/held.txt" in last.text and repo.read("src/held.txt") == "theirs\n"
    (peer,) = (peer for session, peer in repo.peers().items() if session != "holder")
    assert (peer["provider"], peer["intent"], peer["attached"]) == (name, "BY-MCP", True)

    agent.kill()
    (handover,) = wait_until(lambda: repo.json("task", "show", peer["task"])["handovers"])
    assert handover["derived"] and handover["changed_files"] == ["src/half-done.txt"]
    assert sorted(repo.git("status", "--porcelain").split("\n")) == ["?? src/half-done.txt", "?? src/held.txt"]

    folders = agent.env["PATH"].split(os.pathsep)
    agent.env["PATH"] = os.pathsep.join(folder for folder in folders if folder != os.path.dirname(MAJORDOMUS))
    agent.script(agent.write(repo / "uninstalled.txt", "written\n"))
    agent.run("go", repo.root)
    assert repo.read("uninstalled.txt") == "written\n" and "briefing for" not in agent.requests[-1].text


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_a_local_layer_goes_on_across_a_pull_that_changes_agents_md(bare, launch, name):
    bare.write({"AGENTS.md": "TEAM-ONE\n"})
    bare.commit()
    mine, agent = bare.clone(), launch(name)
    mine.run("init", "--local")
    mine.run("agents", "setup", "--write")
    agent.trust(mine.root)
    bare.write({"AGENTS.md": "TEAM-TWO\n"})
    bare.commit()
    mine.git("pull", "-q", "--ff-only")
    agent.run("go", mine.root)
    assert re.findall(r"TEAM-\w+", agent.requests[0].text) == ["TEAM-TWO"]
    assert [agent.requests[0].text.count(text) for text in ONCE[:2]] == [1, 1]
    assert mine.git("status", "--porcelain", "--ignored") == ""
    mine.run("serve", "stop")
