"""The real agents remember each other, see each other, and meet on one board."""

import pytest

from tests.agents.harness import wait_until


def test_a_handover_from_claude_code_is_in_the_others_first_request(repo, launch):
    claude = launch("claude-code", repo)
    claude.script(claude.shell("majordomus handover --objective Refunds --state Modelled --next WRITE-THE-ROUTE"))
    claude.run("go", repo.root)
    assert repo.json("handover", "--show")["handovers"][0]["author"].startswith("claude-code:")
    for name in ("codex", "gemini"):
        agent = launch(name, repo)
        agent.run("go", repo.root)
        assert agent.requests[0].text.count('Next Action: "WRITE-THE-ROUTE"') == 1


def claude_holding(repo, launch, path):
    claude = launch("claude-code", repo)
    claude.script(claude.write(repo / path, "claude's\n"), claude.pause())
    claude.start("go", repo.root)
    claude.wait_until_paused()
    return next(iter(repo.peers().values()))["name"]


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_in_another_worktree_the_edit_goes_ahead_with_a_warning(repo, launch, name):
    other = repo.worktree("other")
    holder = claude_holding(repo, launch, "shared.txt")
    agent = launch(name, repo, other)
    agent.script(agent.write(other / "shared.txt", "mine\n"))
    agent.run("go", other.root)
    assert f"Overlap on shared.txt: {holder}" in agent.requests[1].text
    assert other.read("shared.txt") == "mine\n"


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_in_one_checkout_the_first_attempt_is_held_back(repo, launch, name):
    holder = claude_holding(repo, launch, "shared.txt")
    agent = launch(name, repo)
    write = agent.write(repo / "shared.txt", "mine\n")
    agent.script(write, agent.pause(), write)
    run = agent.start("go", repo.root)
    assert f"Overlap on shared.txt: {holder}" in agent.wait_until_paused().text
    assert repo.read("shared.txt") == "claude's\n"
    agent.resume()
    run.wait()
    assert repo.read("shared.txt") == "mine\n"


def test_claude_code_is_denied_inside_an_older_scope(repo, launch):
    repo.policy("coordination: {on_overlap: block}")
    repo.run("announce", "mine", "--scope", "src")
    claude = launch("claude-code", repo)
    claude.script(*[claude.write(repo / "src/new.py", "x\n")] * 2)
    claude.run("go", repo.root)
    assert "blocks edits inside an older scope" in claude.requests[1].text
    assert not (repo / "src/new.py").exists()


def test_all_three_announce_through_mcp_and_appear_once(repo, launch):
    repo.policy("session: {}")
    agents = [launch(name, repo) for name in ("codex", "claude-code", "gemini")]
    for agent in agents:  # Codex goes first, and so meets a cold server.
        agent.script(agent.mcp("majordomus", "announce", {"intent": f"by {agent.name}", "scope": [agent.name]}))
        agent.script(agent.pause())
        agent.start("go", repo.root)
        agent.wait_until_paused()
    assert "Call announce before you edit" in agents[0].requests[0].text
    board = sorted((peer["provider"], peer["intent"], peer["attached"]) for peer in repo.peers().values())
    assert board == [(name, f"by {name}", True) for name in sorted(agent.name for agent in agents)]

    for agent in agents:
        agent.resume()
    wait_until(lambda: repo.json("serve", "status")["state"] == "absent")


def test_from_codexs_sandbox_reads_work_and_writes_name_the_tool(repo, launch):
    holder = claude_holding(repo, launch, "shared.txt")
    codex = launch("codex", repo)
    codex.script(codex.shell("majordomus peers"), codex.shell("majordomus announce work --scope src"))
    codex.run("go", repo.root)
    assert f"{holder}  working" in codex.requests[1].text and "(you)" in codex.requests[1].text
    assert "the majordomus MCP tool `announce` does the same" in codex.requests[2].text


def test_geminis_commands_find_their_session(repo, launch):
    gemini = launch("gemini", repo)
    gemini.script(gemini.shell("majordomus announce from-a-shell --scope src"))
    gemini.run("go", repo.root)
    assert [(peer["provider"], peer["intent"]) for peer in repo.peers().values()] == [("gemini", "from-a-shell")]
