"""The board puts those who need a person first, and `--watch` rings for them."""

import json
import os
import signal

import pexpect

from majordomus.views.alerts import alert
from tests.plan.steps import complete
from tests.support import MAJORDOMUS


def test_those_who_need_a_person_come_first_the_longest_wait_on_top(repo):
    busy, prompted, asker, limited = (repo.session(name) for name in ("busy", "prompted", "asker", "limited"))
    for session in (busy, prompted, asker, limited):
        session.told("prompt")
    limited.announce("Refunds", "src")
    limited.activity("StopFailure", error="rate_limit")
    asker.run("question", "add", "May I drop the table?")
    asker.activity("Stop")
    prompted.activity("PermissionRequest", tool_name="Bash")
    found = [
        (one["session"], one["status"], one["waiting_for"], one["needs_you"]) for one in repo.json("peers")["peers"]
    ]
    assert found == [
        ("limited", "stalled", None, True),
        ("asker", "waiting", "question", True),
        ("prompted", "waiting", "permission", True),
        ("busy", "working", None, False),
    ]
    text = repo.run("peers").out
    assert text.startswith("claude-code:limited  stalled (usage limit), ")
    assert "majordomus takeover claude-code:limited" in text and 'question  1: "May I drop the table?"' in text
    assert "Took over from claude-code:limited" in repo.run("takeover").out
    assert not repo.peers()["limited"]["needs_you"]


def test_how_an_agent_ended_is_shown_and_its_question_stays(repo):
    done, quitter = repo.session("done"), repo.worktree("side").session("quitter")
    done.announce("Refunds", "src/refunds.py")
    complete(done, "src/refunds.py")
    assert 'finished  task 1, completed: "Refunds"' in repo.run("peers").out
    quitter.announce("Search", "docs")
    quitter.run("question", "add", "Which engine?")
    for session in (done, quitter):
        session.hook("end")
    text = repo.run("peers").out
    assert "claude-code:done (ended; task 1 completed)" in text and "(ended; task 2 left open)" in text
    assert text.startswith('Question 1: "Which engine?" (claude-code:quitter')


def test_last_words_are_for_a_person_alone_and_are_not_stored(repo, tmp_path):
    said = {"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": "ALL-GREEN"}]}}
    (transcript := tmp_path / "transcript.jsonl").write_text(json.dumps(said, separators=(",", ":")) + "\n")
    agent, peer = repo.session("a"), repo.session("peer")
    agent.told("prompt", transcript_path=str(transcript))
    assert "ALL-GREEN" not in repo.run("peers").out
    agent.activity("Stop", last_assistant_message="ALL-GREEN")
    assert 'said      "ALL-GREEN"' in repo.run("peers").out
    assert "ALL-GREEN" not in peer.run("peers", "--format", "json").out
    assert not any(b"ALL-GREEN" in path.read_bytes() for path in repo.state.rglob("*") if path.is_file())
    transcript.unlink()
    assert repo.peers()["a"]["last_words"] is None


def test_watch_rings_once_each_time_that_an_agent_starts_to_need_you(repo):
    agent = repo.session("a")
    agent.told("prompt")
    variables = {name: value for name, value in os.environ.items() if name not in ("TMUX", "VTE_VERSION")}
    options = {"cwd": repo.root, "env": variables | {"TERM": "xterm"}, "encoding": "utf-8", "dimensions": (30, 160)}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with pexpect.spawn(MAJORDOMUS, ["peers", "--watch"], **options) as screen:
        screen.expect_exact("claude-code:a  working")
        agent.activity("PermissionRequest", tool_name="Bash")
        screen.expect_exact("\a\x1b]9;majordomus: claude-code:a is waiting for permission\x1b\\")
        screen.expect_exact("waiting for permission")
        agent.activity("PostToolUse", tool_name="Bash")
        screen.expect_exact("claude-code:a  working")
        assert "\a" not in screen.before
        agent.run("question", "add", "[red]Drop\x1b[2J it?")
        screen.expect_exact("\a\x1b]9;majordomus: claude-code:a asks: [red]Drop\ufffd[2J it?\x1b\\")
        assert '"[red]Drop\ufffd[2J it?"' in screen.before
        screen.sendintr()
        screen.expect(pexpect.EOF)
        assert "\x1b[?1049l" in screen.before and screen.wait() == 0


def test_the_notification_suits_the_terminal():
    assert alert("a; b", {"TERM": "foot"}) == "\a\x1b]777;notify;majordomus;a, b\x1b\\"
    assert alert("a", {"TMUX": "1"}) == "\a\x1bPtmux;\x1b\x1b]9;majordomus: a\x1b\x1b\\\x1b\\"


def test_watch_needs_a_terminal(repo):
    assert "needs a terminal" in repo.run("peers", "--watch", code=1).err
