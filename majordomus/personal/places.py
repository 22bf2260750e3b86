"""Where we keep files for this person, and how a shell names them."""

import os
import shlex


def data_folder() -> str:
    data = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(data):  # A relative one would lead into a repository.
        data = os.path.expanduser("~/.local/share")
    return f"{data.rstrip('/')}/majordomus"


def shell_word(path: str, shell: str = "sh") -> str:
    """From `~` where possible, so that a shared dotfile works on other machines."""
    home = os.path.expanduser("~").rstrip("/")
    start, rest = ("~/", path[len(home) + 1 :]) if path.startswith(f"{home}/") else ("", path)
    return start + shlex.quote(rest.replace("\\", "\\\\") if shell == "fish" else rest)


def missing_folders(path: str) -> list[str]:
    """Those that must be made for this file, outermost first."""
    folder = os.path.dirname(path)
    return [] if os.path.lexists(folder) or not folder else [*missing_folders(folder), folder]
