"""Typing the bare command in a real shell starts the real agent, with the prompt, bootstrap and briefing."""

import pytest

from tests.agents.harness import wait_until
from tests.support import needs


def wrapper_lines(repo, shell):
    needs(shell)
    return repo.run("shell", "setup", "--shell", shell).out


@pytest.mark.parametrize(
    ("name", "shell", "folder"),
    [("claude-code", "bash", "."), ("claude-code", "zsh", "src"), ("codex", "fish", "src"), ("gemini", "zsh", ".")],
)
def test_the_bare_command_starts_working(repo, launch, name, shell, folder):
    repo.write({"secret.txt": "NEVER-ATTACHED"})
    repo.policy("project: {name: shop @secret.txt now, summary: BOOTSTRAP-SUMMARY}")
    repo.run("generate")
    agent = launch(name, repo)
    terminal = agent.terminal(repo / folder, rc=wrapper_lines(repo, shell), shell=shell)
    terminal.type(agent.command)

    first = agent.wait_for(1)
    prompt = repo.run("prompt", "render", "session-start").out.strip()
    assert any(prompt in message for message in first.user_messages)
    assert first.text.count("BOOTSTRAP-SUMMARY") == 1
    assert first.text.count("Majordomus briefing for") == 1
    assert "NEVER-ATTACHED" not in first.text
    assert [peer["provider"] for peer in repo.peers().values() if peer["attached"]] == [name]

    terminal.wait_for("SCRIPT-FINISHED")
    repo.commit("between turns")
    terminal.type("and now?")
    second = agent.wait_for(2)
    assert second.text.count("Majordomus briefing for") == 1
    assert second.text.count("(advanced by 1 commit)") == 1
    assert not repo.faults()


def test_gemini_starts_plainly_until_it_trusts_the_folder(repo, launch):
    wrapper = {"MAJORDOMUS_PROVIDER": "gemini"}
    assert repo.run("prompt", "render", "session-start", env=wrapper).out == ""
    launch("gemini", repo)
    assert "Start a session" in repo.run("prompt", "render", "session-start", env=wrapper).out


def test_doctor_knows_whether_codex_trusts_the_hooks(repo, launch):
    assert "Codex does not trust the hooks" in repo.run("doctor").out
    launch("codex", repo)
    assert "Codex does not trust the hooks" not in repo.run("doctor").out
    assert "Codex does not trust the hooks" not in repo.worktree("linked").run("doctor").out


@pytest.mark.parametrize("name", ["claude-code", "gemini", "copilot"])
def test_after_clear_the_new_session_is_briefed_and_credited(repo, launch, name):
    repo.policy(f"providers: {{{name}}}")
    repo.run("generate")
    agent = launch(name, repo)
    terminal = agent.terminal(repo.root, rc=wrapper_lines(repo, "bash"))
    terminal.type(agent.command)
    terminal.wait_for("SCRIPT-FINISHED")
    (old,) = repo.peers()
    terminal.type("/clear")
    # Copilot starts the next session only at its first message.
    wait_until(lambda: not repo.peers()[old]["attached"] if name == "copilot" else len(repo.peers()) == 2)
    agent.script(agent.mcp("majordomus", "announce", {"intent": "after clear", "scope": ["src"]}))
    terminal.type("carry on")

    assert agent.wait_for(3).text.count("Majordomus briefing for") == 1
    peers = repo.peers()
    assert not peers.pop(old)["attached"]
    assert [(peer["attached"], peer["intent"]) for peer in peers.values()] == [(True, "after clear")]


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_the_briefing_comes_again_after_a_compaction(repo, launch, name):
    agent = launch(name, repo)
    agent.script(agent.write(repo / "new.txt", "x\n"))
    terminal = agent.terminal(repo.root, rc=wrapper_lines(repo, "bash"))
    terminal.type(agent.command)
    terminal.wait_for("SCRIPT-FINISHED")
    terminal.type("/compact")
    wait_until(lambda: repo.json("handover", "--show")["handovers"])
    terminal.wait_for("ompacted")
    terminal.type("carry on")
    wait_until(lambda: any("The session was compacted without a handover" in one.text for one in agent.requests))
    assert len(repo.peers()) == 1
