import asyncio
import json
import os
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mcp
import pytest

from tests.server.clients import Client, fetch
from tests.support import MAJORDOMUS, eventually


@pytest.mark.parametrize("legacy", [None, "2025-06-18", "2025-11-25", "2024-11-05"])
def test_a_cold_start_answers_as_the_server_does(repo, legacy):
    with Client(repo, legacy) as cold:
        tools = cold.ask("tools/list")
        assert cold.call("announce", intent="x", scope=["src"])["task"]["scope"] == ["src"]
        with Client(repo, legacy) as warm:
            assert (warm.opening, warm.ask("tools/list")) == (cold.opening, tools)
    assert len(json.dumps(tools["tools"])) < 6000
    alone = cold.opening["instructions"].partition("\n")[0]
    writing = [tool["name"] for tool in tools["tools"] if not tool.get("annotations", {}).get("readOnlyHint")]
    assert len(alone) <= 250 and alone.endswith(f"{', '.join(writing)}.")


def test_the_sdks_own_client_works_over_stdio_and_http(repo):
    async def peers_through(server):
        async with mcp.Client(server) as client:
            return json.loads((await client.call_tool("peers", {})).content[0].text)["peers"]

    stdio = mcp.StdioServerParameters(command=MAJORDOMUS, args=["mcp"], cwd=repo.root, env=dict(os.environ))
    assert [peer["you"] for peer in asyncio.run(peers_through(stdio))] == [True]
    assert [peer["you"] for peer in asyncio.run(peers_through(repo.json("serve", "ensure")["url"] + "/mcp"))] == [False]


def test_every_door_gives_the_same_json(repo):
    session = repo.session("s")
    session.announce("é", "src")
    session.run("question", "add", "Why?")
    session.run("decision", "A", "--why", "B")
    session.hand_over("next")
    url = repo.json("serve", "ensure")["url"]
    commands = {
        "peers": ["peers"],
        "context": ["context"],
        "handovers": ["handover", "--show"],
        "decisions": ["decision"],
        "questions": ["question", "list"],
    }
    with Client(repo, env={"MAJORDOMUS_SESSION": "s"}) as client:
        for name, words in commands.items():
            results = (
                repo.json(*words, session="s"),
                client.call(name),
                fetch(f"{url}/api/v1/{name}", Majordomus_Session="s")[1],
            )
            assert len({re.sub(r'ago": \d+', "", json.dumps(result, sort_keys=True)) for result in results}) == 1, name


def test_a_call_is_credited_to_its_own_session_and_worktree(repo):
    other = repo.worktree("other")
    before_clear = other.session("before")
    with Client(other, env={"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "before"}) as claude, Client(repo) as shared:
        before_clear.hook("end")
        other.session("after")
        claude.call("announce", intent="by claude", scope=["src"])
        shared.call("announce", {"sessionId": "thread", "threadId": "thread"}, intent="by codex", scope=["src"])
        shared.call("announce", {"sessionId": "thread", "threadId": "sub"}, intent="by its subagent", scope=["src"])
        shared.call("announce", intent="no hooks", scope=["docs"])
        board = {
            peer["intent"]: (peer["provider"], peer["session"][:6], peer["branch"]) for peer in repo.peers().values()
        }
    assert board == {
        None: ("claude-code", "before", "other"),
        "by claude": ("claude-code", "after", "other"),
        "by codex": ("codex", "thread", "main"),
        "no hooks": ("mcp", "editor", "main"),
    }
    assert [name for name, peer in repo.peers().items() if peer["attached"]] == ["after"]


def test_prompts_rules_and_errors(repo):
    repo.policy("commands: {test: touch ran}", "verification: {commands: [test]}")
    repo.write({".ai/repo/rules/é.md": "---\nversion: 2\n---\nTHE-RULE"})
    with Client(repo) as client:
        assert [prompt["name"] for prompt in client.ask("prompts/list")["prompts"]] == ["session-start"]
        text = client.ask("prompts/get", name="session-start")["messages"][0]["content"]["text"]
        assert text == repo.run("prompt", "render", "session-start").out.strip()
        (resource,) = client.ask("resources/list")["resources"]
        for uri in (resource["uri"], "majordomus://rule/é@2"):
            assert client.ask("resources/read", uri=uri)["contents"][0]["text"] == "THE-RULE"
        assert "is at version 2" in client.ask("resources/read", uri="majordomus://rule/é@1")["error"]["message"]

        client.call("announce", intent="x", scope=["src"])
        assert "Next Action is empty" in client.call("handover", objective="a", current_state="b", next_action=" ")
        assert "outcome: Input should be" in client.call("finish", outcome="completed") and not (repo / "ran").exists()
        assert client.ask("no/such")["error"]["code"] == -32601
        assert client.exchange(b"{")["error"]["code"] == -32700
        assert (
            "limit of 1 MB"
            in client.ask("tools/call", name="question", arguments={"question": "x" * 3_000_000})["error"]["message"]
        )
        assert client.call("questions") == {"questions": []}


def test_the_server_ends_after_its_last_client(repo):
    with Client(repo) as client:
        client.call("peers")
        pid = repo.json("serve", "status")["pid"]
        os.kill(pid, signal.SIGKILL)
        assert client.call("decision", what="a", why="b")["id"] == 1
        assert repo.json("serve", "status")["pid"] not in (pid, None)
    eventually(lambda: repo.json("serve", "status")["state"] == "absent")


def test_50_clients_lose_no_acknowledged_write_when_the_server_is_killed_twice(repo):
    """SOAK_SECONDS=60 makes it the full minute."""
    third, stop = float(os.environ.get("SOAK_SECONDS", 9)) / 3, threading.Event()

    def work(number):
        acknowledged = []
        with Client(repo) as client:
            while not stop.is_set():
                acknowledged.append(client.call("decision", what=f"{number}-{len(acknowledged)}", why="x")["what"])
                client.call("decisions")
        return acknowledged

    def resident_kb():
        status = Path(f"/proc/{repo.json('serve', 'ensure')['pid']}/status")
        return int(re.search(r"VmRSS:\s+(\d+)", status.read_text())[1]) if status.exists() else 0

    with ThreadPoolExecutor(50) as pool:
        workers = pool.map(work, range(50))
        try:
            for _ in range(2):
                pid = repo.json("serve", "ensure")["pid"]
                time.sleep(third)
                os.kill(pid, signal.SIGKILL)
            repo.run("serve", "ensure")
            time.sleep(max(third / 3, 2))
            warm = resident_kb()
            time.sleep(third)
            assert resident_kb() <= warm * 1.2
        finally:
            stop.set()
        acknowledged = sorted(what for listed in workers for what in listed)
    assert (
        len(acknowledged) >= 100 and sorted(what for (what,) in repo.sql("SELECT what FROM decisions")) == acknowledged
    )
