"""A real agent gets a message in the middle of a turn, and an answer wakes it."""

import re

import pytest

from majordomus.views.message_text import WAKING_SENTENCE
from tests.agents.harness import AGENTS, wait_until


def the_agent(repo):
    return next(peer for peer in repo.json("peers")["peers"] if peer["attached"])


@pytest.mark.parametrize("name", AGENTS)
def test_messages_reach_a_real_agent(repo, launch, name):
    agent = launch(name, repo)
    ask = agent.mcp("majordomus", "question", {"question": "Which currency?"})
    agent.script(agent.pause(), agent.read(repo / "src/app.py"), agent.pause(), "first", ask, "I have asked")
    terminal = agent.terminal(repo.root)
    terminal.type(agent.launch_line("begin-the-work"))

    agent.wait_until_paused()
    repo.run("tell", "--all", "MID-TURN")
    agent.model.resume()
    assert agent.wait_for(2).text.count("MID-TURN") == 1

    agent.wait_until_paused()
    repo.run("tell", "--all", "TOO-LATE")  # No tool follows, so only the turn's end can carry it.
    agent.model.resume()
    assert agent.wait_for(3).text.count("TOO-LATE") == 1

    wait_until(lambda: the_agent(repo)["waiting_for"] == "question", 60, lambda: terminal.text[-2000:])
    repo.sql("UPDATE sessions SET seen_at = seen_at - 7200, status_at = status_at - 7200")
    assert the_agent(repo)["needs_you"]
    reply = repo.run("question", "answer", "1", "IN-EUROS").out
    if name in ("gemini", "copilot"):
        assert "at its next step" in reply
        terminal.type("go on")
    woken = agent.wait_for(5)
    assert woken.text.count('a person answered question 1: "IN-EUROS"') == woken.text.count("MID-TURN") == 1
    assert repo.json("question", "list")["questions"][0]["delivery"] == "delivered"
    # Where an agent gives a hook's text the user's role, it marks it with a tag.
    as_typed = re.sub(r"(?s)<(system[-_]reminder|hook_context)>.*?</\1>", "", "\n".join(woken.user_messages))
    assert not re.search("MID-TURN|TOO-LATE|IN-EUROS", as_typed) and WAKING_SENTENCE in as_typed
