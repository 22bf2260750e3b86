"""Running a command that the repository names. Only commands that a caller types may reach this."""

import os
import subprocess
import sys

from majordomus.text import one_line


def run_command(root: str, command: str, **variables: str) -> int:
    """Its output goes to stderr as it comes, which leaves stdout to the report."""
    print(f"$ {one_line(command, 500)}", file=sys.stderr, flush=True)
    environment = {**os.environ, **variables}
    run = subprocess.run(
        command, shell=True, cwd=root, env=environment, stdin=subprocess.DEVNULL, stdout=2, check=False
    )
    return run.returncode
