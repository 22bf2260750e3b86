"""Our plugin in the real OpenCode."""

import json
import os
import re
import sys

import pytest

from majordomus.providers import AGENTS
from majordomus.providers.registry import PROVIDERS
from majordomus.views.message_text import WAKING_SENTENCE
from tests.agents.harness import echo_server, wait_until
from tests.agents.harness.json_files import merge_into
from tests.agents.harness.model import Failure, ToolCall
from tests.agents.harness.opencode import OpenCode, OpenCode2
from tests.agents.test_entering import wrapper_lines
from tests.agents.test_subagents import PROMPT, script_subagent
from tests.support import MAJORDOMUS

ESC, ENTER = "\x1b", "\r"
BRIEFING, BOOTSTRAP = "Majordomus briefing for", "Other agents may be working here"
QUESTION = {"question": "Which?", "header": "Pick", "options": [{"label": "This", "description": "It"}]}


@pytest.fixture
def repo(bare):
    bare.write({"src/app.py": "one\n", "CLAUDE.md": "HAND-WRITTEN\n"})
    bare.run("init", "--provider=claude-code", "--provider=opencode")
    bare.commit()
    return bare


def shows(repo, terminal, status, reason=None):
    def board():
        peers = [peer for peer in repo.peers().values() if peer["attached"]]
        return [(peer["status"], peer["waiting_for"] or peer["stalled_by"]) for peer in peers]

    wait_until(lambda: board() == [(status, reason)], explain=lambda: f"{board()}\n{terminal.text[-1500:]}")


def as_typed(request):
    return re.sub(r"(?s)<system-reminder>.*?</system-reminder>", "", "\n".join(request.user_messages))


def wire_the_person(home):
    command = "MAJORDOMUS_WIRING=user majordomus capture session --provider opencode --event {}"
    wiring = PROVIDERS["opencode"].user_wiring(command.format)
    for path, write in wiring.files.items():
        (home / path).parent.mkdir(parents=True)
        (home / path).write_text(write("marker"))
    for setting in wiring.settings:
        value = setting.value
        for key in reversed(setting.keys):
            value = {key: value}
        merge_into(home / setting.file, value)


def test_a_session_from_the_bare_command_to_its_exit(repo, launch):
    repo.write({".ai/repo/prompts/greet.md": "---\ndescription: Greet\n---\nGREETING-FOR $ARGUMENTS\n"})
    repo.run("generate")
    agent = launch("opencode")
    agent.script(agent.write(repo / "new.txt", "x\n"), ToolCall("question", {"questions": [QUESTION]}))
    terminal = agent.terminal(repo / "src", rc=wrapper_lines(repo, "bash"))
    terminal.type("opencode")
    first = agent.wait_for(1)
    assert [first.text.count(words) for words in (BRIEFING, BOOTSTRAP, "HAND-WRITTEN")] == [1, 1, 1]
    assert "Start a session" in as_typed(first) and BRIEFING not in as_typed(first)
    shows(repo, terminal, "waiting", "question")
    terminal.wait_for("Which?")
    terminal.send(ENTER)
    shows(repo, terminal, "idle")

    terminal.type("/compact")
    wait_until(lambda: repo.json("handover", "--show")["handovers"])
    shows(repo, terminal, "idle")
    agent.script(Failure(400, {"type": "error", "error": {"type": "invalid_request_error", "message": "No"}}))
    terminal.type("/greet Ana")
    compacted = agent.wait_for(4)
    assert compacted.text.count(BRIEFING) == 1 and "compacted without a handover" in compacted.text
    assert "GREETING-FOR Ana" in compacted.text
    shows(repo, terminal, "stalled", "API error")

    (old,) = repo.peers()
    agent.model.abandon_script()
    agent.script(agent.mcp("majordomus", "announce", {"intent": "afresh", "scope": ["src"]}))
    terminal.type("/new")
    terminal.type("carry on")
    assert agent.wait_for(6).text.count(BRIEFING) == 1 and "_meta" not in json.dumps(agent.requests[5].body)
    peers = repo.peers()
    assert not peers.pop(old)["attached"]
    assert [(peer["attached"], peer["intent"]) for peer in peers.values()] == [(True, "afresh")]
    shows(repo, terminal, "idle")
    terminal.type("/exit")
    wait_until(lambda: [peer["left"] for peer in repo.peers().values()] == ["ended", "ended"])

    agent.run("again", repo / "src", ["--continue"])
    assert agent.requests[-1].text.count(BRIEFING) == 1 and len(repo.peers()) == 2


def test_waking_keeps_the_session_in_plan_mode_and_carries_the_longest_message(repo, launch):
    agent = launch("opencode")
    terminal = agent.terminal(repo.root)
    terminal.type("opencode --agent plan --prompt=go")
    terminal.wait_for("SCRIPT-FINISHED")
    shows(repo, terminal, "idle")
    repo.run("tell", "--all", message := "LONG-" * 4000)
    woken = agent.wait_for(2)
    assert message in woken.text and "LONG-" not in as_typed(woken) and WAKING_SENTENCE in as_typed(woken)
    assert "from plan to build" not in woken.text and woken.body["tools"] == agent.requests[0].body["tools"]


def test_with_the_persons_plugin_too_each_edit_tool_is_held_back_once(repo, launch, home):
    repo.policy(f"mcp_servers: {{echo: {json.dumps({'command': sys.executable, 'args': [echo_server.__file__]})}}}")
    repo.write({"opencode.jsonc": '// Ours.\n{"instructions": ["extra.txt"],}\n', "extra.txt": "FROM-JSONC"})
    repo.run("generate")
    agent, holder = launch("opencode"), repo.session("holder")
    wire_the_person(home)
    for path in ("src/app.py", "written.txt", "patched.txt"):
        holder.edit(path, "one\n")
    edit = ToolCall("edit", {"filePath": "src/app.py", "oldString": "one", "newString": "two"})
    shout = agent.mcp("echo", "shout", {"text": "over mcp"})
    agent.script(edit, edit, agent.write("written.txt", "two\n"), agent.pause(), shout)
    run = agent.start("go", repo.root)
    agent.wait_until_paused()
    repo.run("tell", "--all", "AFTER-AN-MCP-CALL")
    agent.resume()
    run.wait()
    told = (BRIEFING, "HAND-WRITTEN", "FROM-JSONC", "Overlap on src/app.py", "Overlap on written.txt", "OVER MCP")
    assert [agent.requests[-1].text.count(words) for words in (*told, "AFTER-AN-MCP-CALL")] == [1] * 7
    assert [tool["name"] for tool in agent.requests[0].body["tools"]].count("majordomus_announce") == 1
    assert (repo.read("src/app.py"), repo.read("written.txt")) == ("two\n", "one\n")

    agent.script(ToolCall("apply_patch", {"patchText": "*** Begin Patch\n*** Delete File: patched.txt\n*** End Patch"}))
    agent.run("go", repo.root, ["--model=fake/gpt-5"])
    assert "Overlap on patched.txt" in agent.requests[-1].text and (repo / "patched.txt").exists()
    repo.run("generate", "--check")
    repo.run("remove")
    assert not (repo / "opencode.json").exists()


@pytest.mark.parametrize("program", ["""echo '{"denial": "rubbish"}'; exit 3""", "exec sleep 300"])
def test_it_works_as_before_beside_a_broken_majordomus(repo, home, tmp_path, program):
    (tmp_path / "majordomus").write_text(f'#!/bin/sh\n[ "$1" = capture ] || exit 1\n{program}\n')
    (tmp_path / "majordomus").chmod(0o755)
    with OpenCode(home, path=[tmp_path]) as agent:
        agent.script(agent.write(repo / "new.txt", "written\n"))
        agent.run("go", repo.root)
    assert repo.read("new.txt") == "written\n" and "rubbish" not in agent.requests[-1].text
    assert "HAND-WRITTEN" in agent.requests[0].text


def test_version_2(repo, home):
    repo.session("holder").edit("held.txt", "one\n")
    with OpenCode2(home, path=[os.path.dirname(MAJORDOMUS)]) as agent:
        wire_the_person(home)
        heard = script_subagent(agent, agent.mcp("majordomus", "finish", {"outcome": "abandoned"}))
        agent.script(
            agent.write(repo / "held.txt", "two\n"),
            agent.shell("majordomus announce Refunds --scope src"),
            agent.mcp("majordomus", "announce", {"scope": ["src", "docs"]}),
            ToolCall("subagent", {"description": "help", "prompt": "help", "agent": "general"}),
            "HALF-WAY",
        )
        agent.run(PROMPT, repo.root)
        assert [agent.requests[-1].text.count(words) for words in (BRIEFING, "Overlap on held.txt")] == [1, 1]
        assert repo.read("held.txt") == "one\n" and "nothing has changed" in heard[1].text

        def ours():
            return [peer for peer in repo.peers().values() if peer["provider"] != "claude-code"]

        wait_until(lambda: [peer["status"] for peer in ours()] == ["idle"], explain=ours)
        assert [task["scope"] for task in repo.json("task", "list")["tasks"]] == [["docs", "src"]]
        ((transcript,),) = repo.sql("SELECT transcript FROM sessions WHERE provider = 'opencode'")
        assert AGENTS["opencode"].outside().recall(transcript) == ([PROMPT], [], "HALF-WAY", True)
        agent.script(agent.usage_limit())
        repo.run("tell", ours()[0]["name"], "WAKE-UP")
        assert agent.wait_for(6).text.count("WAKE-UP") == 1
        wait_until(lambda: ours()[0]["stalled_by"] == "usage limit", explain=ours)
