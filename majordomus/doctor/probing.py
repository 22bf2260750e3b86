"""Running this person's own programs for `doctor`, while keeping the repository's programs out."""

import os
import subprocess
import tempfile
from dataclasses import dataclass

from majordomus.files import relative_inside
from majordomus.text import tilde
from majordomus.views.findings import warning
from majordomus.views.json_types import Finding

_SECONDS = 15


@dataclass(frozen=True)
class Repository:
    root: str
    main_root: str
    folders: list[str]  # Every checkout's, and git's own.

    def holds(self, path: str) -> bool:
        return any(relative_inside(os.path.realpath(path), folder) for folder in self.folders)

    def environment_without_it(self) -> dict[str, str]:
        folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder) and not self.holds(folder)]
        # A shell runs the files that these two name.
        variables = {name: value for name, value in os.environ.items() if name not in ("BASH_ENV", "ENV")}
        return {**variables, "PATH": os.pathsep.join(folders) or os.defpath}


def not_run(check: str, path: str, remedy: str) -> Finding:
    return warning(check, f"{tilde(path)} is in this repository, so it was not tried; {remedy}")


def output_of(command: list[str], folder: str, environment: dict[str, str], stdin: str = "") -> str:
    # A file, since a daemon that an rc file starts would hold a pipe open. A new session keeps the terminal ours.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                command,
                cwd=folder if os.path.isdir(folder) else "/",
                env=environment,
                input=stdin.encode(),
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                start_new_session=True,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired):
            return ""
        output.seek(0)
        return output.read().decode(errors="replace")
