"""This person's own set-up: their PATH, shell, direnv and the agents' trust."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from majordomus.files import read_bytes
from majordomus.generate.shell_setup import SHELLS, Shell
from majordomus.git.checkout import Checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.policy import Policy
from majordomus.providers import AGENTS, Agent
from majordomus.providers.agent import PROBE
from majordomus.text import one_line
from majordomus.work import direnv
from majordomus.work.findings import failed, passed, warning
from majordomus.work.shapes import Finding

_SECONDS = 15
_SEPARATOR = "majordomus-doctor"


def own_setup(checkout: Checkout, policy: Policy, shims_are_ours: bool) -> Iterator[Finding]:
    agents = [AGENTS[name] for name in policy.providers if name in AGENTS]
    hooked = [agent for agent in agents if policy.providers[agent.id].hooks]
    if not shutil.which("majordomus"):
        yield warning("path", "majordomus is not on PATH, so hooks and the wrapper do nothing; run `pipx install`")
    elif shims_are_ours:
        with ThreadPoolExecutor() as pool:
            yield from pool.map(lambda agent: _hooks_run(checkout.root, agent), hooked)
    main_root = list_worktrees(checkout)[0].path
    for agent in hooked:
        if gap := agent.trust_gap(checkout.root, main_root):
            yield warning("trust", gap)
    if wrapped := [agent.program for agent in agents if policy.providers[agent.id].wrapper]:
        yield from _wrapper_is_reached(wrapped)
    yield _direnv(checkout.root)


def _hooks_run(root: str, agent: Agent) -> Finding:
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": root, "GEMINI_PROJECT_DIR": root}
    events = list(dict.fromkeys(event for event, _, _ in agent.hooks))
    for event in events:
        reply = _output(["sh", "-c", agent.hook_command(event)], root, environment, json.dumps({PROBE: True}))
        if reply.strip() != json.dumps({PROBE: f"{agent.id} {event}"}):
            remedy = f"check that `{shutil.which('majordomus')} --version` works, and reinstall it if not"
            return failed("hooks", f"{agent.shim(event)} does not reach majordomus; {remedy}")
    return passed("hooks", f"{agent.title}'s {len(events)} hooks run")


def _wrapper_is_reached(programs: list[str]) -> Iterator[Finding]:
    program = os.environ.get("SHELL", "")
    shell = Shell(os.path.basename(program))
    if shell.name not in SHELLS or not shutil.which(program):
        yield warning("shell", "SHELL is not bash, zsh or fish; the wrapper needs one of them")
        return
    ask = {
        "bash": "alias {0}; typeset -f {0}",
        "zsh": "alias -L {0}; typeset -f {0}",
        "fish": "functions {0}",
    }
    script = "; ".join(f"echo {_SEPARATOR}; {ask[shell.name].format(name)}" for name in programs)
    answers = _output([program, "-i", "-c", script], os.path.expanduser("~"), dict(os.environ)).split(_SEPARATOR)[1:]
    gaps = []
    for name, answer in zip(programs, answers, strict=False):
        definition = answer.strip()
        alias = definition.partition("\n")[0].partition("=")[2].strip("' ") if definition.startswith("alias ") else name
        if alias != name:
            gaps.append(f"your alias {name}='{one_line(alias, 60)}' bypasses the wrapper; remove it to start briefed")
        elif definition and "_majordomus_" not in definition:
            gaps.append(f"your own `{name}` function takes the wrapper's place; remove it to start briefed")
    if not any("_majordomus_" in answer for answer in answers):
        gaps.append(f"an interactive {shell.name} does not reach the wrapper; run `majordomus shell setup --write`")
    elif read_bytes(shell.wrapper) not in (None, shell.shipped_wrapper()):
        gaps.append(f"{shell.wrapper} is from another release; run `majordomus shell setup`")
    yield from [warning("shell", gap) for gap in gaps] or [
        passed("shell", f"an interactive {shell.name} reaches the wrapper")
    ]


def _direnv(root: str) -> Finding:
    if not shutil.which("direnv"):
        return warning("direnv", "direnv is not installed; install it if you want .envrc loaded when you enter")
    if direnv.is_allowed(root):
        return passed("direnv", ".envrc is allowed")
    return warning("direnv", ".envrc is not allowed yet; read it, then run `direnv allow`")


def _output(command: list[str], folder: str, environment: dict[str, str], stdin: str = "") -> str:
    # A file, since a daemon that an rc file starts would hold a pipe open. A new session keeps the terminal ours.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                command,
                cwd=folder if os.path.isdir(folder) else None,
                env=environment,
                input=stdin.encode(),
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                start_new_session=True,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return ""
        output.seek(0)
        return output.read().decode(errors="replace")
