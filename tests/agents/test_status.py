"""The board follows each real agent in a terminal, also where it fires no hook."""

import contextlib
import time

import pytest

from tests.agents.harness import AGENTS, wait_until

ESC, ENTER, DOWN, CLEAR_LINE = "\x1b", "\r", "\x1b[B", "\x15"


@pytest.mark.parametrize("name", AGENTS)
def test_the_status_follows_a_session_through_prompts_esc_and_a_limit(repo, launch, name):
    agent = launch(name, repo)
    long_command, limit = agent.shell_with_approval("touch begun; sleep 300"), agent.usage_limit()
    terminal = agent.terminal(repo.root)

    def board():
        return [(peer["status"], peer["waiting_for"] or peer["stalled_by"]) for peer in repo.peers().values()]

    def shows(status, reason=None):
        wait_until(lambda: board() == [(status, reason)], explain=lambda: f"{board()}\n{terminal.text[-2000:]}")

    def prompt(*steps):
        agent.model.abandon_script()
        agent.script(*steps)
        expected = len(agent.requests) + 1
        for _ in range(3):  # Copilot drops a prompt that is typed while it is still cancelling.
            terminal.send(CLEAR_LINE)  # Esc may have put the last prompt back.
            terminal.type("go on")
            with contextlib.suppress(TimeoutError):
                return agent.wait_for(expected, timeout=20)
        raise AssertionError(f"no prompt was taken:\n{terminal.text[-2000:]}")

    def interrupt():
        terminal.send(ESC)
        if name in ("copilot", "opencode"):  # They ask for a second one.
            time.sleep(0.25 if name == "copilot" else 0.5)
            terminal.send(ESC)
        shows("idle")

    def ask_permission():
        prompt(long_command)
        shows("waiting", "permission")
        time.sleep(1.2)  # A person's pace: the agents ignore a key that comes at once.
        assert board() == [("waiting", "permission")]

    agent.script(agent.pause())
    terminal.type(agent.launch_line("go"))
    agent.wait_until_paused()
    shows("working")
    interrupt()

    ask_permission()
    terminal.send(ESC)
    shows("idle")

    ask_permission()
    terminal.send(ENTER)
    wait_until((repo / "begun").exists)
    shows("working")
    interrupt()

    prompt(agent.pause(), "Done.")
    agent.wait_until_paused()
    shows("working")
    agent.resume()
    shows("idle")

    prompt(limit)
    if name == "gemini":  # It asks whether to keep trying, and records nothing until it has the answer.
        terminal.wait_for("Keep trying")
        shows("unknown")
        terminal.send(DOWN)
        terminal.wait_for("● 2. Stop")
        terminal.send(ENTER)
    shows("stalled", "usage limit")
    assert not repo.faults()
