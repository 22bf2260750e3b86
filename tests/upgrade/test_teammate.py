"""A teammate who is still on release 0.1.0 pulls what today's release generated."""

import json
import os
import subprocess

import pytest

from tests.server.clients import Client
from tests.support import PROJECT, needs

EVERYONE = [f"--provider={name}" for name in ("claude-code", "codex", "gemini", "cursor", "copilot")]
BRIEFING_SHIMS = {
    ".claude/hooks/majordomus-session-start",
    ".codex/hooks/majordomus-session-start",
    ".gemini/hooks/majordomus-session-prompt",
}


@pytest.fixture
def teammate(bare, old):
    old(bare, "init", *EVERYONE)
    bare.policy("session: {ensure_server_on_start: false}")
    bare.commit()
    clone = bare.clone()
    bare.run("generate")
    bare.commit("upgrade")
    clone.git("pull", "-q")
    yield clone
    old(clone, "serve", "stop")


def test_their_sessions_keep_working(teammate, not_upgraded, home):
    def run(*command, stdin=""):
        env = os.environ | not_upgraded | {"CLAUDE_PID": str(os.getpid())}
        done = subprocess.run(command, cwd=teammate.root, env=env, input=stdin, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), command
        return done.stdout

    shims = teammate.git("ls-files", "*/majordomus-session-*").splitlines()
    assert BRIEFING_SHIMS | {".claude/hooks/majordomus-session-activity"} < set(shims)
    tool = {"file_path": "a.py", "command": "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch"}
    for shim in shims:
        payload = {"session_id": shim, "cwd": str(teammate.root), "source": "startup", "tool_input": tool}
        reply = run("sh", shim, stdin=json.dumps(payload))
        if shim in BRIEFING_SHIMS:
            assert "Majordomus briefing" in json.loads(reply)["hookSpecificOutput"]["additionalContext"]
        elif shim.endswith("activity") or shim.startswith((".cursor", ".github")):
            assert reply == ""

    entry = json.loads(teammate.read(".mcp.json"))["mcpServers"]["majordomus"]
    assert (entry["command"], entry["args"]) == ("majordomus", ["mcp"])
    with Client(teammate, env=not_upgraded) as client:
        assert client.call("announce", intent="THEIR-TASK", scope=["src"])["task"]["intent"] == "THEIR-TASK"

    (home / "claude").write_text('#!/bin/sh\necho "$@"\n')
    (home / "claude").chmod(0o755)
    start = 'PATH=$HOME:$PATH; . "$0"; claude'
    assert "Start a session" in run(needs("bash"), "-c", start, PROJECT / "share/shell/session-start.sh")
    assert "majordomus env export --shell direnv" in teammate.read(".envrc")
    assert "MAJORDOMUS_" in run("majordomus", "env", "export", "--shell", "direnv")


def test_they_are_told_to_upgrade_and_cannot_undo_the_wiring(teammate, old):
    for command in ("generate", "generate --check", "import", "remove", "doctor --repository-only"):
        assert "newer release; upgrade majordomus" in old(teammate, *command.split(), code=1), command
    assert teammate.git("status", "--porcelain") == ""
    (plan,) = [line for line in teammate.read("AGENTS.md").splitlines() if "majordomus task" in line]
    assert "release 0.2 or later" in plan


def test_their_records_arrive_and_they_are_told_why_ours_do_not(bare, teammate, old, not_upgraded, tmp_path):
    bare.git("clone", "-q", "--bare", ".", tmp_path / "remote.git")
    for repo in (bare, teammate):
        repo.git("remote", "add", "shared", tmp_path / "remote.git")
    bare.run("decision", "OURS", "--why", "new")
    bare.run("continuity", "publish", "--remote", "shared")
    old(teammate, "decision", "THEIRS", "--why", "old")
    told = teammate.run("continuity", "sync", "--remote", "shared", env=not_upgraded, code=None)
    assert "published by a newer release; upgrade majordomus" in told.out + told.err
    bare.run("continuity", "resume")
    assert {one["what"] for one in bare.json("decision")["decisions"]} == {"OURS", "THEIRS"}


def test_a_record_whose_lines_stay_the_same_is_protected_too(bare, old):
    old(bare, "init", "--provider", "claude-code")
    bare.policy("providers: {claude-code: {hooks: false}}")
    old(bare, "generate")
    lines = bare.read(".ai/generated.lock").splitlines()[1:]
    bare.run("generate")
    assert bare.read(".ai/generated.lock").splitlines()[1:] == lines
    assert "upgrade majordomus" in old(bare, "generate", code=1)
