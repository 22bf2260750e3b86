"""The real agents, wired through the person's own settings."""

import json
import os
import tomllib

import pytest

from tests.agents.harness import AGENTS
from tests.agents.harness.codex_app_server import AppServer
from tests.support import MAJORDOMUS, Repo, needs

NAMES = ["claude-code", "codex", "gemini"]
BRIEFING = "Majordomus briefing for"


def set_up(repo, action="--write"):
    return repo.run("agents", "setup", action).out


def spy(agent, tmp_path):
    """Gives a function that returns the arguments of each start of majordomus."""
    program, log = tmp_path / "spy/majordomus", tmp_path / "spy/log"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\necho "$*" >>{log}\nexec {MAJORDOMUS} "$@"\n')
    program.chmod(0o755)
    agent.env["PATH"] = f"{program.parent}{os.pathsep}{agent.env['PATH']}"
    return lambda: log.read_text().splitlines()


@pytest.mark.parametrize("name", NAMES)
def test_nothing_outside_a_supervised_repository_and_everything_once_inside(repo, launch, tmp_path, name):
    other = Repo.create(tmp_path / "other")
    agent = launch(name)
    if name == "codex":
        agent.env["SHELL"] = needs("fish")
    set_up(repo)
    calls = spy(agent, tmp_path)
    agent.trust(other.root)
    # More than a pipe holds, which the shim does not read. Gemini stalls on so much, with or without us.
    agent.script(agent.write(other / "new.txt", "a long line " * (1 if name == "gemini" else 25_000)))
    run = agent.run("go", other.root)
    assert (other / "new.txt").exists()
    assert calls() == ["mcp --anywhere"]
    assert not any("majordomus" in request.text.lower() for request in agent.requests)
    assert "fail" not in run.text.lower() and "MCP" not in run.text, run.text[-1500:]
    assert not (other / ".git/majordomus").exists()

    agent.trust(repo.root)
    agent.script(agent.mcp("majordomus", "announce", {"intent": "both wirings", "scope": ["src"]}))
    agent.run("go", repo.root)
    first = agent.requests[2]
    assert agent.requests[-1].text.count(BRIEFING) == 1
    assert [call for call in calls()[1:] if call.startswith("mcp")] == ["mcp"]
    assert calls().count(f"capture session --provider {name} --event start") == 2
    if name != "codex":  # It names no tool until the model asks.
        assert first.text.count("Open or update your task before you edit") == 1
    assert [peer["intent"] for peer in repo.peers().values()] == ["both wirings"]


@pytest.mark.parametrize(("name", "options"), [("gemini", ()), ("claude-code", ("--continue",))])
def test_from_a_subfolder_it_is_briefed_and_has_the_tools(repo, launch, name, options):
    agent = launch(name, repo)
    if options:
        assert agent.run("earlier", repo / "src") and BRIEFING not in agent.requests[0].text
    set_up(repo)
    agent.script(agent.mcp("majordomus", "announce", {"intent": "from below", "scope": ["src"]}))
    agent.run("go", repo / "src", options)
    assert agent.requests[-1].text.count(BRIEFING) == 1
    assert [peer["intent"] for peer in repo.peers().values()] == ["from below"]


def test_a_running_claude_keeps_our_entry_and_we_keep_its_own(bare, launch, home):
    def state():
        return json.loads((home / ".claude.json").read_text())

    agent = launch("claude-code", bare)
    settings = (home / ".claude/settings.json").read_bytes()
    first = agent.terminal(bare.root)
    first.type("claude hello; echo ENDED-$?")
    first.wait_for("SCRIPT-FINISHED")
    set_up(bare)
    assert "Set up already" in set_up(bare)
    first.type("/exit")
    first.wait_for("ENDED-0")
    ended = state()["projects"][str(bare.root)]["lastSessionId"]  # It wrote that after we wrote ours.
    assert "majordomus" in state()["mcpServers"]

    second = agent.terminal(bare.root)
    second.type("claude hello; echo ENDED-$?")
    second.wait_for("SCRIPT-FINISHED")
    set_up(bare, "--remove")
    second.type("/exit")
    second.wait_for("ENDED-0")
    assert state()["projects"][str(bare.root)]["lastSessionId"] != ended
    assert "majordomus" not in state().get("mcpServers", {}) and state()["numStartups"] == 2
    assert (home / ".claude/settings.json").read_bytes() == settings


def test_codex_keeps_its_trust_in_the_persons_hooks_and_its_own_tables(repo, home):
    def statuses():
        hooks = agent.list_hooks(repo.root)["hooks"]
        return {hook["command"]: hook["trustStatus"] for hook in hooks if hook["key"].startswith(str(home))}

    with AGENTS["codex"](home) as agent:
        mine = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
        (home / ".codex/hooks.json").write_text(json.dumps(mine))
        agent.trust(repo.root)
        assert "Codex asks once" in set_up(repo)
        found = statuses()
        assert found.pop("true") == "trusted" and set(found.values()) == {"untrusted"}

        (repo / ".codex/hooks.json").unlink()
        assert "Codex does not trust" in repo.run("doctor", code=None).out
        agent.trust(repo.root)
        assert "Codex does not trust" not in repo.run("doctor", code=None).out

        with AppServer(home, agent.env) as server:
            server.merge_config("mcp_servers.later", {"command": "true"})
        expected = tomllib.loads((home / ".codex/config.toml").read_text())
        del expected["mcp_servers"]["majordomus"]
        set_up(repo, "--remove")
        assert tomllib.loads((home / ".codex/config.toml").read_text()) == expected
        assert statuses() == {"true": "trusted"}
