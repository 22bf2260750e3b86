"""The real Copilot CLI, through its own hooks, through Claude Code's, and through both."""

import json

import pytest

from majordomus.providers import AGENTS
from tests.agents.harness import wait_until
from tests.agents.harness.apis import OpenAIResponses
from tests.agents.harness.model import ToolCall
from tests.agents.test_entering import wrapper_lines

BRIEFING = "Majordomus briefing for"
SUBAGENT = ToolCall("task", {"description": "d", "prompt": "help", "agent_type": "general-purpose", "name": "helper"})


def wire(repo, providers, *lines):
    repo.policy(f"providers: {{{providers}}}", *lines)
    repo.run("generate")
    repo.commit()


@pytest.mark.parametrize("providers", ["copilot", "claude-code", "copilot, claude-code"])
def test_it_is_one_peer_and_hears_everything_once(repo, launch, providers):
    wire(repo, providers, "session: {}")
    repo.session("holder", "codex").edit("src/app.py", "held\n")
    copilot = launch("copilot", repo)
    del copilot.env["COPILOT_ALLOW_ALL"]
    edit = ToolCall("edit", {"path": "app.py", "old_str": "held", "new_str": "mine"})
    copilot.script(
        copilot.mcp("majordomus", "announce", {"intent": "Refunds", "scope": ["../docs"]}),
        edit,
        edit,
        copilot.shell("majordomus announce Refunds-too --scope app.py"),
        copilot.pause(),
    )
    copilot.start("go", repo / "src", ["--allow-tool=write", "--allow-tool=shell", "--allow-tool=majordomus"])
    copilot.wait_until_paused()

    first, announced, denied, _, last = copilot.requests
    assert [tool["name"] for tool in first.body["tools"] if "announce" in tool["name"]] == ["majordomus-announce"]
    assert '"intent":"Refunds"' in announced.text
    assert first.text.count(BRIEFING) == last.text.count(BRIEFING) == 1
    assert "Overlap on src/app.py: codex:holder" in denied.text and repo.read("src/app.py") == "mine\n"
    (peer,) = (peer for name, peer in repo.peers().items() if name != "holder")
    assert (peer["provider"], peer["intent"], peer["edited"]) == ("copilot", "Refunds-too", ["src/app.py"])
    assert not repo.faults()


def test_in_a_terminal_it_starts_asks_and_is_briefed_after_a_compaction(repo, launch):
    repo.write({".ai/repo/prompts/greet.md": "---\ndescription: Greet\n---\nSAY-HELLO\n"})
    wire(repo, "copilot")
    copilot = launch("copilot", repo)
    form = {"message": "Which?", "requestedSchema": {"properties": {"currency": {"type": "string"}}}}
    del copilot.env["COPILOT_ALLOW_ALL"]  # The wrapper allows our tools.
    copilot.script(copilot.mcp("majordomus", "task_add", {"intent": "Later"}), ToolCall("ask_user", form), "FIRST-DONE")
    terminal = copilot.terminal(repo.root, rc=wrapper_lines(repo, "bash"))
    terminal.type("copilot")
    assert "Start a session" in copilot.wait_for(1).text
    wait_until(lambda: [peer["waiting_for"] for peer in repo.peers().values()] == ["question"])
    terminal.wait_for("currency")
    terminal.type("euros")
    wait_until(lambda: [peer["status"] for peer in repo.peers().values()] == ["idle"])
    ((transcript,),) = repo.sql("SELECT transcript FROM sessions")
    assert AGENTS["copilot"].outside().recall(transcript).requests[-1].endswith("“Which?”) euros")

    terminal.type("/compact")
    terminal.wait_for("Compaction completed")
    copilot.script(ToolCall("skill", {"skill": "greet"}))
    before = len(copilot.requests)
    terminal.type("/greet")
    assert copilot.wait_for(before + 1).text.count(BRIEFING) == 1
    assert "SAY-HELLO" in copilot.wait_for(before + 2).text
    assert len(repo.peers()) == 1 and not repo.faults()


class WithOutput(OpenAIResponses):
    def reply(self, path, body, step, number):
        if events := super().reply(path, body, step, number):
            events[-1]["response"]["output"] = [events[0]["item"]]
        return events


def test_a_gpt_models_patch_is_denied_inside_an_older_scope(repo, launch):
    wire(repo, "copilot", "coordination: {on_overlap: block}")
    repo.run("announce", "mine", "--scope", "src")
    copilot = launch("copilot", repo)
    copilot.model.api = WithOutput()
    copilot.env |= {
        "COPILOT_PROVIDER_TYPE": "openai",
        "COPILOT_PROVIDER_BASE_URL": f"{copilot.model.url}/v1",
        "COPILOT_PROVIDER_WIRE_API": "responses",
        "COPILOT_MODEL": "gpt-5.5",
    }
    for path in ("src/new.py", "free.py"):
        copilot.script(ToolCall("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"))
    copilot.run("go", repo.root, ["--stream=on"])
    assert "blocks edits inside an older scope" in copilot.requests[1].text
    assert (repo / "free.py").exists() and not (repo / "src/new.py").exists()


def test_a_subagents_subagent_is_part_of_the_session(repo, launch):
    wire(repo, "copilot", "session: {}")
    repo.write({"announce.sh": "majordomus announce by-a-script --scope docs"})
    copilot = launch("copilot", repo)
    copilot.script(copilot.shell("majordomus announce Refunds --scope src"), SUBAGENT, SUBAGENT)
    copilot.script(copilot.write(repo / "src/new.py", "x\n"), copilot.shell("sh announce.sh"))
    copilot.script(copilot.mcp("majordomus", "announce", {"intent": "by-a-tool", "scope": ["docs"]}), copilot.pause())
    copilot.start("go", repo.root)
    copilot.wait_until_paused()
    assert [(peer["intent"], peer["edited"]) for peer in repo.peers().values()] == [("Refunds", ["src/new.py"])]
    assert not repo.faults()


def test_nothing_is_denied_without_majordomus_or_a_shim_and_doctor_knows_the_switches(repo, launch):
    wire(repo, "copilot")
    copilot = launch("copilot")
    assert "Copilot CLI does not trust" in repo.run("doctor", env={"PATH": copilot.env["PATH"]}).out
    copilot.trust(repo.root)
    assert "Copilot CLI does not trust" not in repo.run("doctor", env={"PATH": copilot.env["PATH"]}).out

    settings = ".github/copilot/settings.json"
    repo.write({settings: json.dumps({"disableAllHooks": True, "disabledMcpServers": ["majordomus"]})})
    copilot.run("go", repo.root)
    assert BRIEFING not in copilot.requests[0].text and "majordomus-announce" not in copilot.requests[0].text
    report = repo.run("doctor").out
    assert "Copilot skips our hooks" in report and "Copilot does not start our MCP server" in report
    (repo / settings).unlink()

    (repo / ".github/hooks/majordomus-session-activity").unlink()
    copilot.env["PATH"] = copilot.env["PATH"].partition(":")[2]
    copilot.script(copilot.write(repo / "new.txt", "x\n"), copilot.shell("cp new.txt copy.txt"))
    copilot.run("go", repo.root)
    assert repo.read("copy.txt") == "x\n" and not repo.peers()
