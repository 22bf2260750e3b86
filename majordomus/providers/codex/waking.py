"""Waking an idle Codex with `codex queue`."""

import os
import subprocess

from majordomus.processes import arguments, program_of
from majordomus.providers.outside import Sighting

_HEADLESS = {"exec", "e", "review"}


def wake(session: Sighting, address: str, sentence: str) -> bool:
    """Use the program that runs the session, since a repository may have put another `codex` on the PATH."""
    if not session.pid or os.path.basename(program := program_of(session.pid)) != "codex":
        return False
    if _HEADLESS.intersection(arguments(session.pid)):  # It ends with its turn.
        return False
    command = [program, "queue", f"--thread={session.session}", f"--message={sentence}"]
    variables = {"CODEX_HOME": address, "HOME": os.path.expanduser("~"), "PATH": os.defpath}
    silent = subprocess.DEVNULL
    # It takes seconds where there is no daemon, and a turn's last hook may be the caller: so nobody waits for it.
    subprocess.Popen(
        command, stdin=silent, stdout=silent, stderr=silent, cwd="/", env=variables, start_new_session=True
    )
    return True
