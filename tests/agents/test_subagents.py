"""A real subagent that obeys the bootstrap leaves its parent's task as it was."""

import collections
import json

import pytest

from tests.agents.harness import AGENTS
from tests.agents.harness.apis import OpenAIResponses
from tests.agents.harness.model import ToolCall

PROMPT = "THE-PARENTS-PROMPT"
SPAWN = {
    "claude-code": [ToolCall("Agent", {"description": "help", "prompt": "help", "run_in_background": False})],
    "codex": [
        ToolCall("spawn_agent", {"task_name": "help", "message": "help", "fork_turns": "none"}),
        ToolCall("wait_agent", {}),
    ],
    "gemini": [ToolCall("invoke_agent", {"agent_name": "generalist", "prompt": "help"})],
    "copilot": [ToolCall("task", {"description": "d", "prompt": "help", "agent_type": "general-purpose", "name": "h"})],
    "opencode": [ToolCall("task", {"description": "help", "prompt": "help", "subagent_type": "general"})],
}


class WithCollaboration(OpenAIResponses):
    """Codex's tools for subagents are plain functions, which its JavaScript does not reach."""

    def reply(self, path, body, step, number):
        events = super().reply(path, body, step, number)
        if step in SPAWN["codex"]:
            item = {"type": "function_call", "call_id": f"call_{number}", "namespace": "collaboration"}
            events[0]["item"] = item | {"name": step.name, "arguments": json.dumps(step.arguments)}
        return events


def script_subagent(agent, *steps):
    """Its requests are those that lack the parent's prompt. Returns the list that they are added to."""
    waiting, requests, parents_step = collections.deque(steps), [], agent.model._take_step

    def take_step(request):
        if PROMPT in request.text:
            return parents_step(request)
        requests.append(request)
        if waiting:
            return waiting.popleft()
        return ToolCall("complete_task", {"result": "done"}) if agent.name == "gemini" else "done"

    agent.model._take_step = take_step
    if agent.name == "codex":
        agent.model.api = WithCollaboration()
    return requests


@pytest.mark.parametrize("name", AGENTS)
def test_a_subagent_obeys_the_bootstrap_and_its_parents_task_is_intact(repo, launch, name):
    repo.policy("session: {}")
    agent = launch(name, repo)
    heard = script_subagent(
        agent,
        agent.shell("majordomus announce 'Only the guide' --scope docs"),
        agent.mcp("majordomus", "announce", {"intent": "Only the guide", "scope": ["docs"]}),
        agent.write(repo / "src/new.py", "x\n"),
        agent.mcp("majordomus", "finish", {"outcome": "abandoned"}),
        agent.shell("majordomus finish --outcome completed"),
    )
    agent.script(agent.mcp("majordomus", "announce", {"intent": "Refunds", "scope": ["src"]}), *SPAWN[name])
    agent.script(agent.pause(), agent.mcp("majordomus", "announce", {"scope": ["src", "tests"]}), agent.pause())
    agent.start(PROMPT, repo.root)
    agent.wait_until_paused()

    assert "A subagent does none of these" in heard[0].text
    assert ("majordomus: you are a subagent" in heard[0].text) == (name != "gemini")
    assert "this is your parent's task" in heard[1].text
    assert heard[2].text.count("this is your parent's task") > heard[1].text.count("this is your parent's task")
    assert 0 < heard[4].text.count("nothing has changed") < heard[5].text.count("nothing has changed")
    (task,) = repo.json("task", "list", "--all")["tasks"]
    assert (task["intent"], task["scope"], task["state"]) == ("Refunds", ["src"], "active")
    assert [peer["edited"] for peer in repo.peers().values()] == [["src/new.py"]]

    agent.resume()
    assert "while a subagent ran" not in agent.wait_until_paused().text
    assert repo.json("task", "show", task["id"])["task"]["scope"] == ["src", "tests"]
