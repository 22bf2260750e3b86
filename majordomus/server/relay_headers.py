"""What the relay tells the server beside each message."""

import json
import os

CALLER_HEADER, CALL_HEADER, VARIABLES_HEADER = "Majordomus-Caller", "Majordomus-Call", "Majordomus-Variables"


def variables_header() -> str:
    """Our variables that steer git, so that the server's own decide nothing."""
    return json.dumps({name: value for name, value in os.environ.items() if _steers_git(name)})


def environment_from(header: str) -> dict[str, str]:
    """This process's environment, with the header's variables in place of those that steer git."""
    return {name: value for name, value in os.environ.items() if not _steers_git(name)} | dict(json.loads(header))


def _steers_git(name: str) -> bool:
    return name in ("HOME", "PATH", "XDG_CONFIG_HOME") or name.startswith("GIT_")
