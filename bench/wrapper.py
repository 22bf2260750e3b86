"""Counting the processes that the shell wrapper starts."""

import re
import shutil

from lab import require_text, write
from report import verdict_of

# The closing `:` keeps the shell from replacing itself with the last command.
_SCRIPTS = {
    "sourcing the wrapper": ('. "$0"; typeset -f claude', "typeset -f", "MAJORDOMUS_NO_AUTOSTART"),
    "wrapper, a call with arguments": ('. "$0"; claude --resume', "claude --resume", "1 --resume"),
}


def count_processes(scene, timer, table):
    lab = scene.lab
    scene.majordomus("shell", "setup", "--shell", "bash")
    wrapper = f"{lab.environment['HOME']}/.local/share/majordomus/session-start.sh"
    agent, trace = lab.scratch / "agents/claude", lab.scratch / "trace"
    write(agent, '#!/bin/sh\necho "$MAJORDOMUS_NO_AUTOSTART $*"\n')
    agent.chmod(0o755)
    strace = shutil.which("strace")

    def forks(shell, script, *expected):
        tracing = [strace, "-f", "-o", trace, "-e", "trace=process"]
        path = {"PATH": f"{agent.parent}:{lab.environment['PATH']}"}
        require_text(lab.run([*tracing, shell, "-c", f"{script}; :", wrapper], scene.root, variables=path), *expected)
        return len(re.findall(r"\b(?:clone3?|v?fork)\(", trace.read_text()))

    for shell in ("bash", "zsh"):
        for what, (script, plain, expected) in _SCRIPTS.items():
            name, program = f"{what} ({shell})", shutil.which(shell)
            if not timer.wants(name):
                continue
            if strace and program:
                extra = forks(program, script, expected) - forks(program, plain)
                table.line(f"{name}: {extra} extra processes", bound="none", verdict=verdict_of(extra <= 0))
            else:
                table.line(name, bound="none", verdict=f"not measured; it needs strace and {shell}")
