"""Asking direnv about a checkout's .envrc. No call runs the file."""

import os
import re
import shutil
import subprocess

from majordomus.files import relative_inside

SECONDS = 10


def approval(root: str) -> bool | None:
    """Whether the .envrc is allowed, or None if direnv does not say."""
    if (status := _direnv(root, "status")) is None:
        return None
    # "true" before direnv 2.33, and 0 since.
    return f"Found RC path {root}/.envrc\n" in status and bool(re.search(r"(?m)^Found RC allowed (true|0)$", status))


def is_allowed(root: str) -> bool:
    return approval(root) is True


def allow(root: str) -> bool:
    return _direnv(root, "allow", root) is not None


def _direnv(root: str, *arguments: str) -> str | None:
    """Its output, or None if it fails, does not answer, or is a program of the checkout's own."""
    found = shutil.which("direnv")
    if not found or relative_inside(os.path.realpath(found), root):
        return None
    try:
        return subprocess.run(
            [os.path.abspath(found), *arguments],
            cwd=root,
            env={**os.environ, "PWD": root},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="surrogateescape",
            timeout=SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
