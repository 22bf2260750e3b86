"""A session's status, from its hooks and from what its provider leaves behind."""

import json
import os
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime

import pytest

from majordomus import processes
from tests.support import Session, Sleepers

WORKING, IDLE, UNKNOWN = ("working", None), ("idle", None), ("unknown", None)
PERMISSION, QUESTION = ("waiting", "permission"), ("waiting", "question")
LIMIT, API_ERROR = ("stalled", "usage limit"), ("stalled", "API error")
needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self/stat"), reason="only /proc tells")


class Watched(Session):
    """A session in its first turn, with a transcript."""

    def __init__(self, repo, home, provider):
        super().__init__(repo, "one", provider)
        self.transcript = home / "config" / "projects" / "shop" / "one.jsonl"
        self.transcript.parent.mkdir(parents=True)
        self.transcript.touch()
        self.hook("start")
        self.hook("prompt")

    def hook(self, event, **fields):
        return super().hook(event, transcript_path=str(self.transcript), **fields)

    def command(self, event, text="make", **fields):
        self.activity(event, tool_name="Bash", tool_input={"command": text}, **fields)

    def writes(self, seconds_ago=0, **line):
        written_at = datetime.fromtimestamp(time.time() - seconds_ago, UTC).isoformat().replace("+00:00", "Z")
        with self.transcript.open("a") as file:
            print(json.dumps({"timestamp": written_at, **line}), file=file)

    def step(self, kind, seconds_ago=0, **fields):
        self.writes(seconds_ago, payload={"type": kind, **fields})

    def records(self, status, **fields):
        path = self.transcript.parents[2] / "sessions" / f"{os.getpid()}.json"
        path.parent.mkdir(exist_ok=True)
        changed = int(time.time() * 1000)
        path.write_text(json.dumps({"sessionId": "one", "status": status, "statusUpdatedAt": changed, **fields}))

    def runs_in(self, pid, is_own=True):
        self.repo.sql("UPDATE sessions SET process = ?, owns_process = ?", processes.look_up(pid).identity, is_own)

    def ages(self, seconds):
        self.repo.sql("UPDATE sessions SET status_at = status_at - ?1, seen_at = seen_at - ?1", seconds)
        os.utime(self.transcript, (time.time() - seconds,) * 2)

    @property
    def status(self):
        peer = self.repo.peers()["one"]
        return peer["status"], peer["waiting_for"] or peer["stalled_by"]


@pytest.fixture
def watch(repo, home):
    return lambda provider: Watched(repo, home, provider)


@pytest.fixture
def agent_process():
    """Its pid, and a function that makes it start a command for a Codex session."""
    code = (
        "import os, subprocess, sys\n"
        "for line in sys.stdin:\n"
        "    subprocess.Popen(['sleep', '600'], env={**os.environ, 'CODEX_SESSION_ID': line.strip()})\n"
        "    print(flush=True)\n"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], text=True, start_new_session=True, **pipes) as process:

        def start_command(session="one"):
            print(session, file=process.stdin, flush=True)
            process.stdout.readline()

        yield process.pid, start_command
        os.killpg(process.pid, 9)


def test_hooks_alone_follow_a_turn(watch):
    claude = watch("claude-code")
    claude.transcript.unlink()
    assert claude.status == WORKING
    claude.activity("PermissionRequest", tool_name="AskUserQuestion")
    assert claude.status == QUESTION
    claude.activity("PostToolUse", tool_name="AskUserQuestion")
    assert claude.status == WORKING
    claude.activity("StopFailure", error="rate_limit")
    assert claude.status == LIMIT
    claude.hook("prompt")
    claude.activity("Stop")
    assert claude.status == IDLE


def test_a_person_has_no_known_status(repo):
    repo.run("announce", "mine", "--scope", "src")
    assert [peer["status"] for peer in repo.peers().values()] == ["unknown"]


def test_a_dialog_outlasts_parallel_tools_and_its_command_is_not_stored(repo, watch):
    codex = watch("codex")
    codex.command("PermissionRequest", "make SECRET-TARGET")
    codex.command("PreToolUse", "ls")
    codex.command("PostToolUse", "ls")
    codex.command("PostToolUse", "make SECRET-TARGET", agent_id="helper")
    assert codex.status == PERMISSION
    assert "SECRET" not in str(repo.sql("SELECT * FROM sessions"))
    codex.command("PostToolUse", "make SECRET-TARGET")
    assert codex.status == WORKING


def test_a_subagent_changes_its_parents_status_only_by_asking(watch):
    codex = watch("codex")
    codex.command("PermissionRequest", agent_id="helper")
    codex.activity("Stop")
    codex.step("task_complete")
    assert codex.status == PERMISSION
    codex.command("PostToolUse", agent_id="helper")
    assert codex.status == IDLE
    codex.transcript.unlink()
    codex.activity("Stop")
    codex.command("PreToolUse", agent_id="helper")
    assert codex.status == IDLE


def test_a_compaction_keeps_the_turn_and_a_resumption_does_not(watch):
    claude = watch("claude-code")
    claude.hook("start", source="startup")  # Later than the first prompt's hook.
    claude.ages(60)
    claude.hook("start", source="compact")
    assert claude.status == WORKING
    claude.hook("start", source="resume")
    assert claude.status == IDLE


def test_silence_becomes_unknown_unless_something_confirms_the_status(repo, watch):
    claude = watch("claude-code")
    claude.ages(700)
    assert claude.status == UNKNOWN
    claude.writes(type="attachment")
    assert claude.status == WORKING
    claude.command("PermissionRequest")
    claude.ages(700)
    assert claude.status == UNKNOWN
    claude.records("waiting", waitingFor="permission prompt")
    assert claude.status == PERMISSION


def test_claude_codes_own_record_corrects_its_hooks(watch):
    claude = watch("claude-code")
    claude.command("PermissionRequest")
    claude.records("busy")
    assert claude.status == WORKING
    claude.records("idle")
    assert claude.status == IDLE
    for foreign in ({"sessionId": "another"}, {"statusUpdatedAt": "now"}):
        claude.records("idle", **foreign)
        assert claude.status == PERMISSION
    claude.activity("StopFailure", error="rate_limit")
    claude.records("waiting", waitingFor="dialog open")
    assert claude.status == LIMIT


def test_claude_codes_transcript_stands_in_for_a_record_of_unknown_shape(watch):
    claude = watch("claude-code")
    claude.records(["dozing"])
    claude.command("PermissionRequest")
    claude.writes(type="call-started")
    assert claude.status == WORKING
    claude.writes(type="user", message={"content": [{"type": "text", "text": "[Request interrupted by user]"}]})
    assert claude.status == IDLE
    claude.hook("prompt")
    assert claude.status == WORKING


def test_codex_ends_a_turn_with_no_hook(watch):
    codex = watch("codex")
    for ending, status in (
        ({"error": {"codex_error_info": "usage_limit_exceeded"}}, LIMIT),
        ({"error": {"codex_error_info": {"http_connection_failed": {}}}}, API_ERROR),
        ({}, IDLE),
    ):
        codex.step("task_started")
        assert codex.status == WORKING
        codex.step("task_complete", **ending)
        codex.step("token_count")
        assert codex.status == status


def test_codexs_asynchronous_question_waits_once_the_turn_has_ended(watch):
    codex = watch("codex")
    codex.activity("PreToolUse", tool_name="request_user_input_async")
    codex.step("item_completed", item={"type": "AgentMessage", "delivery": "async", "questions": [{"title": "A?"}]})
    assert codex.status == WORKING
    codex.activity("Stop")
    codex.step("task_complete")
    assert codex.status == QUESTION
    codex.step("item_completed", item={"type": "UserMessage"})
    codex.step("task_complete")
    assert codex.status == IDLE
    codex.activity("PreToolUse", tool_name="request_user_input")
    assert codex.status == QUESTION


@needs_proc
def test_under_codexs_daemon_only_the_sessions_own_command_shows_an_approval(watch, agent_process):
    codex, (daemon, start_command) = watch("codex"), agent_process
    codex.step("custom_tool_call", 800)
    codex.command("PermissionRequest")
    codex.runs_in(daemon, is_own=False)
    codex.ages(700)
    start_command("another")
    assert codex.status == PERMISSION
    start_command("one")
    assert codex.status == WORKING


def test_gemini_shows_an_approval_and_esc(repo, watch, agent_process):
    gemini, (pid, start_command) = watch("gemini"), agent_process
    gemini.writes(type="gemini", toolCalls=[{"status": "scheduled"}])
    gemini.activity("Notification", details={"type": "exec"})
    gemini.runs_in(pid)
    gemini.ages(700)
    assert gemini.status == PERMISSION
    start_command()
    assert gemini.status == WORKING
    if os.path.exists("/proc/self/stat"):  # `ps` gives only whole seconds.
        repo.sql("UPDATE sessions SET status_at = ?", processes.children(pid)[0].started_at - 0.5)
        assert gemini.status == UNKNOWN
    gemini.writes(type="info", content="Request cancelled.")
    gemini.writes(type="gemini", toolCalls=[{"status": "cancelled"}])
    gemini.writes(type="user", content=[{"functionResponse": {}}])
    assert gemini.status == IDLE


def test_geminis_empty_answer_is_an_error_only_if_its_transcript_says_so(watch):
    gemini = watch("gemini")
    gemini.activity("AfterAgent", prompt_response="[no response text]")
    assert gemini.status == UNKNOWN
    gemini.writes(type="gemini", content="")
    assert gemini.status == IDLE
    for text, status in (("[API Error: bad]", API_ERROR), ("[API Error: no daily quota is left]", LIMIT)):
        gemini.writes(type="error", content=text)
        gemini.writes(type="info", content="This request failed.")
        assert gemini.status == status


@needs_proc
def test_gemini_with_no_request_under_way_is_not_called_working(watch):
    gemini = watch("gemini")
    gemini.writes(30, type="user", content=[{"text": "go"}])
    gemini.ages(30)
    with socket.create_server(("127.0.0.1", 0)) as model, socket.create_connection(model.getsockname()):
        gemini.runs_in(os.getpid())
        assert gemini.status == WORKING
        with Sleepers() as sleepers:
            gemini.runs_in(sleepers.start().pid)
            assert gemini.status == UNKNOWN


@pytest.mark.parametrize("provider", ["claude-code", "codex", "gemini"])
def test_a_damaged_transcript_leaves_the_hooks_word(watch, provider):
    session = watch(provider)
    session.writes(type=["user"], payload=7, message=[], content={}, toolCalls=3)
    session.writes(type="user", timestamp=5)
    with session.transcript.open("ab") as file:
        file.write(b'["timestamp"]\n\xff{"timestamp": "soon"}\n{"timestamp": "20')
    assert session.status == WORKING
    session.transcript.unlink()
    os.mkfifo(session.transcript)
    assert session.status == WORKING


def test_ps_lists_children_where_there_is_no_proc(monkeypatch, agent_process):
    pid, start_command = agent_process
    monkeypatch.setattr(processes, "_HAS_PROC", False)
    before = time.time()
    start_command()
    (child,) = processes.children(pid)
    assert before - 60 < child.started_at < time.time()
