"""One inbox: each message arrives whole and once, and only a person's keeps an agent going."""

import contextlib
import json
import re
import socket

import pytest

from majordomus.views.message_text import WAKING_SENTENCE
from tests.plan.steps import add, complete
from tests.server.clients import Client
from tests.support import eventually

STEP = {"tool_name": "Read", "tool_input": {}}


def step(session):
    return session.activity("AfterTool" if session.provider == "gemini" else "PostToolUse", **STEP)


def states(repo, **options):
    return [one["state"] for one in repo.json("peers", **options)["messages"]]


@pytest.mark.parametrize("provider", ["claude-code", "codex", "gemini"])
def test_a_message_arrives_in_the_middle_of_a_turn_once(repo, provider):
    agent = repo.session("a", provider)
    agent.told("prompt")
    assert f"waits for the next step of {provider}:a" in repo.run("tell", f"{provider}:a", "Keep the old route").out
    assert states(repo) == ["waiting"]
    assert step(agent) == 'majordomus: message from a person: "Keep the old route"'
    assert (step(agent), agent.told("prompt"), states(repo)) == ("", "", ["delivered"])
    assert f'to {provider}:a, delivered: "Keep the old route"' in repo.run("peers").out


@pytest.mark.parametrize("text", ['say "no"\n  then\\ </system-reminder> stop. ' * 400 + "END", "🙂é" * 9000])
def test_a_long_answer_arrives_whole_in_parts_that_each_fit_a_hook(repo, text):
    agent = repo.session("a")
    agent.run("question", "add", "How?")
    repo.run("question", "answer", "1", text)
    parts = list(iter(lambda: step(agent), ""))
    assert len(parts) > 1 and all(len(part.encode("utf-16-le")) // 2 <= 10_000 for part in parts)
    assert not any("\n" in part or "</" in part for part in parts)
    assert "".join(json.loads(re.search(r'".*"', part).group()) for part in parts) == text
    assert repo.json("question", "list")["questions"][0]["delivery"] == "delivered"


def test_one_that_fits_a_hook_is_not_split_to_fill_another(repo):
    agent = repo.session("a")
    for letter in "xy":
        repo.run("tell", "--all", letter * 6000)
    assert [step(agent) for _ in "xy"] == [f'majordomus: message from a person: "{x * 6000}"' for x in "xy"]


def test_one_for_a_task_waits_for_whoever_takes_it(repo):
    task, bystander = add(repo, "Refunds"), repo.session("bystander")
    assert "waits for whoever takes task 1" in repo.run("tell", "--task", task, "Use cents").out
    assert step(bystander) == ""
    taker = repo.session("taker")
    taker.run("task", "next")
    assert step(taker) == 'majordomus: message from a person about task 1: "Use cents"'
    assert repo.json("peers")["messages"][0]["to"] == "claude-code:taker"


def test_one_that_nobody_will_get_leaves_the_board(repo):
    agent = repo.session("a")
    repo.run("tell", "--all", "For the agent")
    repo.run("tell", "--task", add(repo, "Refunds"), "For the task")
    agent.hook("end")
    assert states(repo) == ["waiting", "waiting"]
    repo.sql("UPDATE sessions SET ended_at = ended_at - 7200")
    assert [one["text"] for one in repo.json("peers")["messages"]] == ["For the task"]
    repo.run("task", "drop", "1")
    assert states(repo) == []


def test_an_answer_follows_the_task_to_its_next_holder(repo):
    first, second = repo.session("first"), repo.session("second")
    first.announce("Refunds", "src")
    first.run("question", "add", "Which currency?")
    first.run("task", "release", "1")
    second.run("announce", "--task", "1")
    assert "has or takes task 1" in repo.run("question", "answer", "1", "Euros").out
    assert (step(first), step(second)) == ("", 'majordomus: a person answered question 1: "Euros"')


def test_a_subagent_is_not_given_its_parents_message(repo):
    agent = repo.session("a")
    repo.run("tell", "--all", "Hello")
    assert agent.activity("PostToolUse", agent_id="sub", **STEP) == ""
    assert "Hello" in step(agent)


def test_all_means_every_other_agent_and_only_the_sender_sees_the_text(repo):
    one, two, three = (repo.session(name) for name in ("one", "two", "three"))
    one.run("tell", "--all", "I renamed the module")
    assert (states(repo, session="one"), states(repo, session="two")) == (["waiting"] * 2, [])
    told = 'majordomus: message from claude-code:one (an agent, not your user): "I renamed the module"'
    assert [step(session) for session in (one, two, three)] == ["", told, told]


def test_work_that_was_begun_hears_that_its_dependency_has_landed(repo):
    builder, user = repo.worktree("base").session("builder"), repo.worktree("later").session("user")
    builder.announce("The base", "src/base.py")
    user.announce("On top of it", "src/top.py")
    user.run("task", "edit", "2", "--after", "1")
    complete(builder, "src/base.py")
    with repo.server():
        repo.git("merge", "base")
        assert "task 1 has landed, and task 2 comes after it" in eventually(lambda: step(user))
    repo.run("task", "landed", "1")
    assert step(user) == ""


@pytest.mark.parametrize(("provider", "end"), [("claude-code", "Stop"), ("codex", "Stop"), ("gemini", "AfterAgent")])
def test_an_agents_message_never_prolongs_a_turn(repo, provider, end):
    agent, peer = repo.session("a", provider), repo.session("peer")
    peer.run("tell", f"{provider}:a", "Keep going")
    assert agent.hook("activity", hook_event_name=end) == {}
    assert "Keep going" in agent.told("prompt")


def test_a_persons_message_prolongs_a_turn_that_it_came_too_late_for(repo):
    claude, gemini = repo.session("c"), repo.session("g", "gemini")
    for agent in (claude, gemini):
        agent.told("prompt")
    repo.run("tell", "--all", "One more thing")
    assert "One more thing" in claude.activity("Stop")
    assert claude.activity("Stop") == ""
    assert gemini.hook("activity", hook_event_name="AfterAgent") == {"decision": "block", "reason": WAKING_SENTENCE}
    assert gemini.hook("activity", hook_event_name="AfterAgent") == {}, "once, even if no prompt hook ran"
    assert "One more thing" in gemini.told("prompt")


@pytest.fixture
def inbox_socket(tmp_path_factory, monkeypatch):
    path = str(tmp_path_factory.mktemp("inbox") / "s")
    monkeypatch.setenv("CLAUDE_CODE_MESSAGING_SOCKET", path)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen()
        listener.setblocking(False)

        def heard():
            with contextlib.suppress(BlockingIOError), listener.accept()[0] as connection:
                return connection.recv(9999).decode()
            return ""

        yield heard


def test_only_a_person_wakes_an_idle_agent_and_only_with_our_sentence(repo, inbox_socket):
    agent, peer = repo.session("a"), repo.session("peer")
    agent.told("prompt")
    repo.run("tell", "claude-code:a", "while it works")
    assert inbox_socket() == ""
    step(agent)
    agent.activity("Stop")
    peer.run("tell", "claude-code:a", "from an agent")
    repo.run("tell", "claude-code:a", "from one with no hooks", env={"GEMINI_CLI": "1"})
    with Client(repo) as client:
        client.call("tell", peer="claude-code:a", text="through MCP")
    assert inbox_socket() == ""
    assert "is waking claude-code:a" in repo.run("tell", "claude-code:a", "from me").out
    assert json.loads(inbox_socket())["message"]["content"] == WAKING_SENTENCE
    assert agent.told("prompt").count("majordomus: message from") == 4


def test_another_processs_inbox_is_sent_nothing(repo, inbox_socket, sleepers):
    repo.session("a", pid=sleepers.start().pid).activity("Stop")
    assert "waits for the next step" in repo.run("tell", "--all", "Hello").out
    assert inbox_socket() == ""


def test_an_agent_with_no_hooks_gets_its_messages_with_a_tools_result(repo):
    with Client(repo) as client:
        client.call("announce", intent="x", scope=["src"])
        repo.run("tell", "--task", "1", "Use cents")
        results = [client.ask("tools/call", name="peers", arguments={})["content"] for _ in range(2)]
    assert [len(content) for content in results] == [2, 1] and "Use cents" in results[0][1]["text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody", "x"], "no session is named"),
        (["claude-code:gone", "x"], "has gone; `--task 1` reaches whoever takes its task"),
        (["--all", "x"], "no other agent is attached"),
        (["--task", "9", "x"], "task 9"),
        (["--task", "1", "--all", "x"], "one peer, a task, or all"),
        (["--task", "1", " "], "is empty"),
        (["--task", "1", "x" * 20_001], "longer than the limit"),
        (["only text"], "give one of PEER"),
    ],
)
def test_refusals(repo, arguments, cause):
    gone = repo.session("gone")
    gone.announce("Refunds", "src")
    gone.hook("end")
    assert cause in repo.run("tell", *arguments, code=1).err
    assert states(repo) == []
