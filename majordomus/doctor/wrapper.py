"""In this person's interactive shell, does an agent's name run our wrapper?"""

import os
import shutil
from collections.abc import Iterator

from majordomus.doctor.probing import Repository, not_run, output_of
from majordomus.files import read_bytes
from majordomus.shell.setup import SHELLS, Shell
from majordomus.text import tilde
from majordomus.views.findings import passed, warning
from majordomus.views.json_types import Finding

_SEPARATOR = "majordomus-doctor"


def wrapper_findings(repository: Repository, programs: list[str]) -> Iterator[Finding]:
    program = shutil.which(os.environ.get("SHELL", ""))
    shell = Shell(os.path.basename(program or ""))
    if not program or shell.name not in SHELLS:
        yield warning("shell", "SHELL is not bash, zsh or fish; the wrapper needs one of them")
        return
    for path in (program, shell.rc_file):
        if os.path.exists(path) and repository.holds(path):
            yield not_run("shell", path, f"in a new shell, `type {programs[0]}` shows whether it is the wrapper")
            return
    ask = {
        "bash": "alias {0}; typeset -f {0}",
        "zsh": "alias -L {0}; typeset -f {0}",
        "fish": "functions {0}",
    }
    script = "; ".join(f"echo {_SEPARATOR}; {ask[shell.name].format(name)}" for name in programs)
    command = [os.path.abspath(program), "-i", "-c", script]
    answers = output_of(command, os.path.expanduser("~"), repository.environment_without_it()).split(_SEPARATOR)[1:]
    if gaps := list(_wrapper_gaps(shell, dict(zip(programs, answers, strict=False)))):
        yield from (warning("shell", gap) for gap in gaps)
    else:
        yield passed("shell", f"an interactive {shell.name} reaches the wrapper")


def _wrapper_gaps(shell: Shell, definitions: dict[str, str]) -> Iterator[str]:
    for name, answer in definitions.items():
        definition = answer.strip()
        alias = definition.partition("\n")[0].partition("=")[2].strip("' ") if definition.startswith("alias ") else name
        if alias != name:  # Not quoted: people put keys in aliases.
            yield f"your alias `{name}` bypasses the wrapper; remove it to start briefed"
        elif definition and "_majordomus_" not in definition:
            yield f"your own `{name}` function takes the wrapper's place; remove it to start briefed"
    setup = f"majordomus shell setup --shell {shell.name}"
    copy = read_bytes(shell.wrapper)
    if not any("_majordomus_" in answer for answer in definitions.values()):
        remedy = f"run `{setup} --write`"
        if copy and not shell.missing_lines():
            remedy = f"{tilde(shell.rc_file)} has our lines, so move them to where it runs them"
        yield f"an interactive {shell.name} does not reach the wrapper; {remedy}"
    elif copy not in (None, shell.shipped_wrapper()):
        yield f"{shell.wrapper} is from another release; run `{setup}`"
