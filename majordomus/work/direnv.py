"""Asking direnv about a checkout's .envrc. Neither call runs the file."""

import os
import re
import subprocess


def is_allowed(root: str) -> bool:
    status = _direnv(root, "status").stdout
    # "true" before direnv 2.33, and 0 since.
    return f"Found RC path {root}/.envrc\n" in status and bool(re.search(r"(?m)^Found RC allowed (true|0)$", status))


def allow(root: str) -> bool:
    return not _direnv(root, "allow", root).returncode


def _direnv(root: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "PWD": root}
    return subprocess.run(
        ["direnv", *arguments], cwd=root, env=environment, capture_output=True, errors="replace", check=False
    )
