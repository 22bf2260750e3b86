"""A subagent is part of its parent: it cannot change the parent's task, and its edits count where they happen."""

import os
import re
import shlex

import pytest

from majordomus.providers.events import ToolCall
from majordomus.sessions.subagents import mentions
from tests.server.clients import Client
from tests.support import Session

HANDOVER = ("handover", "--objective", "o", "--state", "s", "--next", "n")


class Subagent(Session):
    """One of Claude Code's, whose hooks name it and whose commands do not."""

    def __init__(self, parent, agent_id, repo=None):
        super().__init__(repo or parent.repo, parent.name)
        self.agent_id = agent_id
        self.greeting = self.activity("SubagentStart")

    def hook(self, event, **fields):
        return super().hook(event, agent_id=self.agent_id, **fields)


def about_to_run(agent, *arguments):
    command = {"command": shlex.join(["majordomus", *arguments])}
    call = {"tool_name": "Bash", "tool_input": command, "tool_use_id": os.urandom(4).hex()}
    agent.activity("PreToolUse", **call)
    return call


def typed(agent, *arguments, code=0):
    call = about_to_run(agent, *arguments)
    done = agent.run(*arguments, code=code)
    agent.activity("PostToolUse", **call)
    return done.out + done.err


def task_of(repo, number=1):
    task = repo.json("task", "show", number)["task"]
    return task["intent"], task["scope"], task["state"]


INTACT = ("Refunds", ["src"], "active")


@pytest.fixture
def parent(repo):
    session = repo.session("parent")
    session.announce("Refunds", "src")
    return session


def test_a_subagent_changes_nothing_of_its_parents_task(repo, parent):
    repo.run("task", "add", "Another")
    parent.hand_over("THE-PARENTS")
    subagent = Subagent(parent, "one")
    assert "you are a subagent" in subagent.greeting
    for command in (
        ("finish", "--outcome", "completed"),
        ("finish", "--outcome", "partial"),
        ("task", "next"),
        ("task", "release", "1"),
        ("task", "drop", "1"),
        ("task", "edit", "1", "--scope", "docs"),
        ("task", "add", "A child", "--parent", "1"),
        ("land",),
        HANDOVER,
    ):
        assert "report to your parent" in typed(subagent, *command, code=1)
    assert "stays as it is" in typed(subagent, "announce", "--task", "2")
    assert task_of(repo) == INTACT
    assert [one["next_action"] for one in repo.json("task", "show", 1)["handovers"]] == ["THE-PARENTS"]
    typed(subagent, "task", "drop", "2")


def test_its_announce_opens_no_task_and_tells_of_overlaps(repo):
    repo.session("peer").announce("The guide", "docs")
    said = typed(Subagent(repo.session("parent"), "one"), "announce", "Mine", "--scope", "docs/guide.md")
    assert "no task was opened" in said and "Overlap on docs/guide.md" in said
    assert len(repo.json("task", "list")["tasks"]) == 1


def test_the_parent_is_not_taken_for_a_subagent_whose_call_was_denied(repo, parent):
    subagent = Subagent(parent, "one")
    about_to_run(subagent, "announce", "Mine")
    typed(parent, "announce", "--scope", "docs")
    assert task_of(repo)[1] == ["docs"]

    about_to_run(parent, "announce", "--scope", "src")  # It waits for a person, while the subagent tries again.
    about_to_run(subagent, "announce", "Mine")
    parent.run("announce", "--scope", "src")
    assert task_of(repo) == INTACT


def test_a_script_of_the_parents_is_not_taken_for_a_subagent_that_has_stopped(repo, parent):
    subagent = Subagent(parent, "one")
    about_to_run(subagent, "announce", "Mine")
    subagent.activity("SubagentStop")
    parent.run("announce", "--scope", "docs")
    assert task_of(repo)[1] == ["docs"]


def test_a_subagent_is_not_taken_for_a_parent_whose_call_was_denied(repo, parent):
    about_to_run(parent, "finish", "--outcome", "completed")
    typed(Subagent(parent, "one"), "finish", "--outcome", "completed", code=1)
    assert task_of(repo) == INTACT


def test_an_mcp_call_is_known_by_its_id(repo, parent):
    tool = {"tool_name": "mcp__majordomus__announce", "tool_input": {}}
    Subagent(parent, "one").activity("PreToolUse", tool_use_id="its", **tool)
    parent.activity("PreToolUse", tool_use_id="own", **tool)
    with Client(repo, env={"CLAUDE_CODE_SESSION_ID": parent.name}) as client:
        client.call("announce", {"claudecode/toolUseId": "its"}, intent="Mine")
        assert task_of(repo) == INTACT
        client.call("announce", {"claudecode/toolUseId": "own"}, intent="Returns")
        assert task_of(repo)[0] == "Returns"


def test_codex_names_the_thread_that_runs_a_command(repo):
    repo.session("parent", "codex").announce("Refunds", "src")
    finish = ("finish", "--outcome", "completed")
    assert "subagent" in repo.refusal(*finish, env={"CODEX_SESSION_ID": "parent", "CODEX_THREAD_ID": "other"})
    repo.run(*finish, env={"CODEX_SESSION_ID": "parent", "CODEX_THREAD_ID": "parent"})


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("pytest && .venv/bin/majordomus --repo x finish; majordomus task  next", "finish task_next"),
        ("majordomus \\\n announce x", "announce"),
        ("grep -r majordomus/cli -e finish", ""),
        ("majordomus peers | grep finish", ""),
    ],
)
def test_only_the_names_of_our_commands_are_kept(command, named):
    assert mentions(ToolCall("", "command", command)) == named


def test_subagents_in_two_worktrees_are_warned_of_each_other(repo, parent):
    one, two = (Subagent(parent, name, repo.worktree(name)) for name in ("one", "two"))
    assert one.edit("src/app.py") == ("", True)
    note, went_ahead = two.edit("src/app.py")
    assert went_ahead and "Overlap on src/app.py: subagent one of " in note and "(one, " in note
    assert two.edit("src/app.py", "again\n") == ("", True)
    assert "subagent two of " in one.edit("src/app.py", "again\n")[0]
    board = repo.json("peers")
    (found,), (peer,) = board["overlaps"], board["peers"]
    assert {found[side]["peer"] for side in found} == {f"subagent {name} of {peer['name']}" for name in ("one", "two")}
    assert (peer["worktree"], peer["edited"]) == (str(repo.root), ["src/app.py"])
    assert parent.edit("src/app.py")[0].count("Overlap on src/app.py") == 2


def test_in_one_checkout_they_are_one_peer_and_each_gets_its_own_notes(repo, parent):
    agents = [parent, Subagent(parent, "one"), Subagent(parent, "two")]
    assert [agent.edit("src/app.py", str(id(agent))) for agent in agents] == [("", True)] * 3
    assert all("outside your scope" in agent.edit("docs/guide.md")[0] for agent in agents)
    assert repo.json("peers")["overlaps"] == []


def invoke(gemini, event):
    return gemini.activity(event, tool_name="invoke_agent", tool_input={})


@pytest.mark.parametrize("is_committed", [False, True])
def test_one_command_undoes_what_an_unseen_subagent_did(repo, is_committed):
    gemini = repo.session("parent", "gemini")
    gemini.announce("Refunds, 'quoted'", "src", "tests/*.py")
    invoke(gemini, "BeforeTool")
    gemini.announce("Only the guide", "docs")
    gemini.edit("docs/guide.md")
    if is_committed:  # On the trunk, so the task lands.
        repo.commit()
    gemini.run("finish", "--outcome", "completed")
    (command,) = re.findall(r"`majordomus (.*)`", invoke(gemini, "AfterTool"))
    gemini.run(*shlex.split(command))
    assert task_of(repo, 2 if is_committed else 1) == ("Refunds, 'quoted'", ["src", "tests/*.py"], "active")


@pytest.mark.parametrize("is_by_a_script", [False, True])
def test_the_parent_is_told_only_of_a_change_that_may_not_be_its_own(parent, is_by_a_script):
    subagent = Subagent(parent, "one")
    about_to_run(subagent, "peers")
    if not is_by_a_script:
        about_to_run(parent, "announce", "Returns")
    parent.run("announce", "Returns")
    subagent.activity("SubagentStop")
    assert ("announce --task 1 --scope=src -- Refunds" in parent.told("prompt")) == is_by_a_script


def test_only_a_session_that_had_a_done_task_opens_it_again(repo, parent):
    parent.edit("src/app.py")
    parent.run("finish", "--outcome", "completed")
    assert "it was completed" in repo.session("stranger").run("announce", "--task", 1, code=1).err
    parent.run("announce", "--task", 1)
    assert task_of(repo) == INTACT


class Gemini(Session):
    """Its hooks name its transcript, and those of its subagents lie beside that."""

    def __init__(self, repo, folder):
        super().__init__(repo, "parent", "gemini")
        self.transcript, self.subagents = folder / "session.jsonl", folder / "parent" / "subagent.jsonl"
        self.subagents.parent.mkdir()
        self.transcript.write_text("")
        os.utime(self.transcript, (1, 1))
        self.start()

    def hook(self, event, **fields):
        tool = {"tool_name": "replace"} if event == "edit" else {}
        return super().hook(event, transcript_path=str(self.transcript), **tool, **fields)

    def announces(self, intent):
        call = {"tool_name": "run_shell_command", "tool_input": {"command": "majordomus announce"}}
        self.activity("BeforeTool", **call)
        self.announce(intent, "src")
        self.activity("AfterTool", **call)
        return task_of(self.repo)[0] == intent


def test_geminis_subagent_is_known_from_its_first_answer_until_it_returns(repo, tmp_path):
    gemini = Gemini(repo, tmp_path)
    invoke(gemini, "BeforeTool")
    gemini.subagents.write_text('{"type":"user"}\n')
    assert gemini.announces("Beside the subagent")
    gemini.subagents.write_text('{"type":"user"}\n{"type":"gemini"}\n')
    assert not gemini.announces("By the subagent")
    assert "tell your parent" in gemini.edit("docs/guide.md")[0]
    assert invoke(gemini, "AfterTool") == ""
    assert gemini.announces("After it")
    invoke(gemini, "BeforeTool")  # Denied, so the parent is answered next.
    gemini.transcript.write_text("{}\n")
    assert gemini.announces("After a denial")
