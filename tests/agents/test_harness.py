"""The drivers themselves, with nothing of Majordomus in the repository."""

import json
import subprocess
import sys

import pytest

from .harness import AGENTS, echo_server, is_isolated, processes
from .harness.json_files import merge_into

pytestmark = pytest.mark.skipif(not is_isolated(), reason="needs `bash test/isolate.sh pytest ...`")


@pytest.fixture(params=AGENTS)
def driver(request, tmp_path):
    with AGENTS[request.param](home=tmp_path / "agent-home") as agent:
        yield agent


@pytest.fixture
def checkout(driver, tmp_path):
    folder = tmp_path / "it's a répo.d"
    folder.mkdir()
    git(driver, folder, "init")
    return folder


def git(agent, folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, env=agent.env, check=True, capture_output=True)


def add_echo_server(repo):
    server = {"command": sys.executable, "args": ["-I", echo_server.__file__]}
    merge_into(repo / ".mcp.json", {"mcpServers": {"echo": server | {"alwaysLoad": True}}})
    merge_into(repo / ".claude/settings.json", {"permissions": {"allow": ["mcp__echo"]}})
    merge_into(repo / ".gemini/settings.json", {"mcpServers": {"echo": server | {"trust": True}}})
    local = {"type": "local", "command": [server["command"], *server["args"]]}
    merge_into(repo / "opencode.json", {"mcp": {"echo": local}})
    table = server | {"default_tools_approval_mode": "approve"}
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in table.items()]
    (repo / ".codex").mkdir()
    (repo / ".codex/config.toml").write_text("[mcp_servers.echo]\n" + "".join(lines))


def add_start_hook(agent, repo, context):
    output = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}
    if agent.name == "copilot":
        output = {"additionalContext": context}
    hook = {"type": "command", "command": f"echo '{json.dumps(output)}'"}
    for file in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
        merge_into(repo / file, {"hooks": {"SessionStart": [{"hooks": [hook]}]}})
    transform = f'"experimental.chat.system.transform": async (_, output) => output.system.push("{context}")'
    (repo / ".opencode/plugins").mkdir(parents=True)
    (repo / ".opencode/plugins/start.js").write_text(f"export const Start = async () => ({{{transform}}})")


def test_a_shell_launches_the_agent_with_a_prompt(driver, checkout):
    driver.trust(checkout)
    driver.script(driver.shell("echo typed > typed.txt"), "first-answer")
    terminal = driver.terminal(checkout, rc="GREETING='hello from the shell'")

    terminal.type(driver.launch_line('"$GREETING"'))
    assert "hello from the shell" in driver.wait_for(1).user_messages
    terminal.wait_for("first-answer")
    assert (checkout / "typed.txt").read_text() == "typed\n"

    terminal.type("a second message")
    assert "a second message" in driver.wait_for(3).user_messages


def test_a_headless_run_uses_every_tool(driver, checkout):
    add_echo_server(checkout)
    driver.trust(checkout)
    driver.script(
        driver.write(checkout / "written.txt", "some words\n"),
        driver.shell("tr a-z A-Z < written.txt > copied.txt"),
        driver.read(checkout / "copied.txt"),
        driver.mcp("echo", "shout", {"text": "over mcp"}),
    )

    driver.run('say "hello"\nover two lines', checkout)

    first, *_, last = driver.requests
    assert len(driver.requests) == 5
    assert 'say "hello"\nover two lines' in first.text
    assert "SOME WORDS" in last.text
    assert "OVER MCP" in last.text


def test_hooks_run_in_a_trusted_worktree(driver, checkout, tmp_path):
    add_start_hook(driver, checkout, "from-the-hook")
    git(driver, checkout, "add", ".")
    git(driver, checkout, "commit", "-m", "Add hooks")
    git(driver, checkout, "worktree", "add", str(tmp_path / "linked"))
    driver.trust(tmp_path / "linked")

    driver.run("hello", tmp_path / "linked")

    assert "from-the-hook" in driver.requests[0].text


def test_a_paused_agent_waits_for_a_neighbour_resumes_and_is_killed(driver, checkout):
    driver.trust(checkout)
    driver.script(driver.pause(), driver.write(checkout / "resumed.txt", "yes\n"), driver.pause())
    run = driver.start("hello", checkout)
    driver.wait_until_paused()

    with AGENTS[driver.name](home=driver.home) as neighbour:
        neighbour.run("next door", checkout)
    assert len(neighbour.requests) == len(driver.requests) == 1
    assert not (checkout / "resumed.txt").exists()

    driver.resume()
    driver.wait_until_paused()
    assert (checkout / "resumed.txt").exists()

    pids = driver.pids()
    driver.kill()
    assert run.returncode == -9
    assert not any(map(processes.is_running, pids))


def test_no_agent_starts_outside_isolation(monkeypatch, tmp_path):
    monkeypatch.delenv("MAJORDOMUS_TEST_ISOLATED")
    for agent in AGENTS.values():
        with pytest.raises(RuntimeError, match="only in isolation"):
            agent(home=tmp_path)
