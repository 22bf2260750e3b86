"""A hook acts for the agent that has run it, whoever it was wired for."""

import json
import subprocess

import pytest

from majordomus.providers.registry import PROVIDERS

COPILOT = {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": "."}
BRIEFING = "Majordomus briefing"


def hook(repo, wired_for, event, payload, env=None):
    arguments = ("capture", "session", "--provider", wired_for, "--event", event)
    return json.loads(repo.run(*arguments, stdin=json.dumps(payload), env=env).out or "{}")


def as_cursor(repo, wired_for, event, name, **fields):
    common = {"conversation_id": "s", "cursor_version": "3", "workspace_roots": [str(repo.root)], "cwd": ""}
    return hook(repo, wired_for, event, {**common, "hook_event_name": name, **fields})


def providers(repo):
    return [peer["provider"] for peer in repo.peers().values()]


def test_under_copilot_either_hook_briefs_and_the_other_is_silent(repo):
    for session, wirings in (("a", ("copilot", "claude-code")), ("b", ("claude-code", "copilot"))):
        payload = {"session_id": session, "cwd": str(repo.root), "timestamp": "now"}
        first, *others = (hook(repo, one, event, payload, COPILOT) for event in ("prompt", "start") for one in wirings)
        assert BRIEFING in first["additionalContext"] and others == [{}, {}, {}]
        assert hook(repo, wirings[0], "prompt", payload, COPILOT) == {}
    assert providers(repo) == ["copilot", "copilot"]


def test_claude_code_inside_another_agent_is_itself(repo):
    inherited = {**COPILOT, "COPILOT_AGENT_SESSION_ID": "outer", "CURSOR_AGENT": "1", "CURSOR_VERSION": "3"}
    reply = hook(repo, "claude-code", "start", {"session_id": "s", "cwd": str(repo.root)}, inherited)
    assert BRIEFING in reply["hookSpecificOutput"]["additionalContext"]
    repo.run("announce", "inner", "--scope", "src", env={**inherited, "CLAUDE_CODE_SESSION_ID": "s"})
    assert [(peer["provider"], peer["intent"]) for peer in repo.peers().values()] == [("claude-code", "inner")]


def test_copilots_request_for_permission_is_never_answered(repo):
    payload = {"hookName": "permissionRequest", "sessionId": "s", "timestamp": 1, "toolName": "majordomus/announce"}
    assert hook(repo, "claude-code", "activity", payload, COPILOT) == {}


def test_copilots_hooks_do_nothing_in_vs_code(repo):
    repo.policy("providers: {copilot: {}}")
    repo.run("generate")
    payload = json.dumps({"session_id": "s", "timestamp": "now", "tool_name": "editFiles", "tool_input": {}})
    for command in PROVIDERS["copilot"].hooks.commands.values():
        done = subprocess.run(["bash", "-c", command], cwd=repo.root, input=payload, capture_output=True, text=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not repo.peers()


@pytest.mark.parametrize("wired_for", ["cursor", "claude-code"])
def test_cursor_is_briefed_denied_and_told_in_its_own_words(repo, wired_for):
    repo.session("holder").edit("src/app.py")
    assert BRIEFING in as_cursor(repo, wired_for, "start", "sessionStart")["additional_context"]
    repo.run("tell", "cursor:s", "A-MESSAGE")
    assert as_cursor(repo, wired_for, "prompt", "beforeSubmitPrompt") == {}
    assert repo.peers()["s"]["status"] == "working"
    write = {"tool_name": "Write", "tool_input": {"file_path": str(repo / "src/app.py")}}
    denial = as_cursor(repo, wired_for, "edit", "preToolUse", **write)
    assert denial["permission"] == "deny" and "claude-code:holder" in denial["agent_message"]
    assert as_cursor(repo, wired_for, "edit", "preToolUse", **write) == {}
    assert "A-MESSAGE" in as_cursor(repo, wired_for, "activity", "postToolUse", **write)["additional_context"]

    repo.run("announce", "from-its-shell", "--scope", "docs", env={"CURSOR_AGENT": "1"})
    as_cursor(repo, wired_for, "activity", "stop", status="completed")
    assert sorted(providers(repo)) == ["claude-code", "cursor"]
    assert (repo.peers()["s"]["intent"], repo.peers()["s"]["status"]) == ("from-its-shell", "idle")
