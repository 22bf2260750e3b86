"""Many agents edit at once, through the real command, while the server is killed and stopped at random."""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time

from majordomus.processes import look_up
from tests.support import MAJORDOMUS, eventually

AGENTS, EDITS = 32, 50
PROVIDERS_LIMIT = 10

# Prints, for each edit, whether the server answered it.
AGENT = f"""
import json, os, subprocess, sys, time
name, hook = sys.argv[1], [sys.argv[2], "capture", "session", "--provider", "claude-code", "--event", "edit"]
variables = os.environ | {{"PYTHONPROFILEIMPORTTIME": "1"}}
for number in range({EDITS}):
    while os.path.exists(sys.argv[3]):
        time.sleep(0.1)
    payload = json.dumps({{"session_id": name, "cwd": ".", "tool_input": {{"file_path": f"{{name}}/{{number}}.py"}}}})
    done = subprocess.run(
        hook, input=payload, env=variables, capture_output=True, text=True, check=True, timeout={PROVIDERS_LIMIT}
    )
    assert not done.stdout
    print("itself" if "majordomus.hooks.in_process" in done.stderr else "server")
"""


def restart_server(repo, pause):
    """The agents begin no edit meanwhile: under their load, few servers would start in time to be hit."""
    pause.touch()
    pid = repo.json("serve", "ensure")["pid"]
    pause.unlink()
    return pid


def test_every_edit_is_recorded_once(repo, tmp_path):
    chance, pause = random.Random(12), tmp_path / "pause"
    repo.session("first")  # Fills the policy's cache.
    pause.touch()
    with contextlib.ExitStack() as stack:
        agents = []
        for number in range(AGENTS):
            command = [sys.executable, "-c", AGENT, f"s{number}", MAJORDOMUS, pause]
            agents.append(
                stack.enter_context(subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True))
            )
            stack.callback(agents[-1].kill)
        blows = 0
        while any(agent.poll() is None for agent in agents):
            pid = restart_server(repo, pause)
            time.sleep(chance.uniform(0.5, 3))
            os.kill(pid, chance.choice([signal.SIGSTOP, signal.SIGKILL]))
            blows += 1
            eventually(lambda pid=pid: not look_up(pid) or all(agent.poll() is not None for agent in agents))
        assert [agent.returncode for agent in agents] == [0] * AGENTS
        answerers = [word for agent in agents for word in agent.stdout.read().split()]
    repo.run("serve", "stop")  # The last blow may have left it stopped, with the database locked.
    print(f"{blows} blows; the server answered {answerers.count('server')} of {len(answerers)}")
    assert blows >= 2 and set(answerers) == {"server", "itself"}
    events = [
        json.loads(data)["paths"] for (data,) in repo.sql("SELECT data FROM events WHERE kind = 'session.edited'")
    ]
    expected = sorted(f"s{agent}/{number}.py" for agent in range(AGENTS) for number in range(EDITS))
    assert sorted(path for (path,) in repo.sql("SELECT path FROM edits")) == expected
    assert sorted(path for (path,) in events) == expected
