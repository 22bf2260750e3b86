"""Putting the wrapper and the completions where a shell can source them."""

import os
import shlex
from dataclasses import dataclass

from majordomus.errors import Refusal
from majordomus.files import read_bytes, write_atomically
from majordomus.resources import SHARE

SHELLS = ("bash", "zsh", "fish")
# click's completions need bash 4.4 (macOS has 3.2), and zsh's completion system.
_COMPLETION_GUARDS = {
    "bash": "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || return 0\n",
    "zsh": "(( $+functions[compdef] )) || return 0\n",
}


@dataclass(frozen=True)
class Shell:
    name: str

    @property
    def wrapper_name(self) -> str:
        return "session-start.fish" if self.name == "fish" else "session-start.sh"

    @property
    def wrapper(self) -> str:
        """A copy outside the package, whose own path changes with each upgrade of Python."""
        return f"{_data_folder()}/{self.wrapper_name}"

    @property
    def completions(self) -> str:
        return f"{_data_folder()}/completions.{self.name}"

    @property
    def rc_file(self) -> str:
        home = os.path.expanduser("~")
        return {
            "bash": f"{home}/.bashrc",
            "zsh": f"{os.environ.get('ZDOTDIR') or home}/.zshrc",
            "fish": f"{os.environ.get('XDG_CONFIG_HOME') or f'{home}/.config'}/fish/config.fish",
        }[self.name]

    def lines(self) -> list[str]:
        words = [self._word(path) for path in (self.wrapper, self.completions)]
        if self.name == "fish":
            return [f"if test -r {word}; source {word}; end" for word in words]
        return [f"if [ -r {word} ]; then . {word}; fi" for word in words]

    def shipped_wrapper(self) -> bytes:
        return read_bytes(f"{SHARE}/shell/{self.wrapper_name}") or b""

    def install(self, completions: str) -> None:
        os.makedirs(_data_folder(), exist_ok=True)
        completions = _COMPLETION_GUARDS.get(self.name, "") + completions
        for path, content in (
            (self.wrapper, self.shipped_wrapper()),
            (self.completions, completions.encode()),
        ):
            if read_bytes(path) != content:
                write_atomically(path, content, 0o644)

    def add_to_rc_file(self) -> bool:
        """False if the lines are there already. Appending keeps the file's links and mode."""
        present = [os.fsdecode(line).strip() for line in (read_bytes(self.rc_file) or b"").splitlines()]
        if not (missing := [line for line in self.lines() if line not in present]):
            return False
        os.makedirs(os.path.dirname(self.rc_file), exist_ok=True)
        comment = "# majordomus: a bare claude, codex or gemini starts with the repository's prompt"
        with open(self.rc_file, "ab") as file:
            file.write(os.fsencode("\n".join(["", comment, *missing, ""])))
        return True

    def _word(self, path: str) -> str:
        """From `~` where possible, so that a shared rc file works on other machines."""
        home = os.path.expanduser("~").rstrip("/")
        start, rest = ("~/", path[len(home) + 1 :]) if path.startswith(f"{home}/") else ("", path)
        return start + shlex.quote(rest.replace("\\", "\\\\") if self.name == "fish" else rest)


def detect_shell() -> Shell:
    import shellingham

    try:
        running = shellingham.detect_shell()[0]
    except shellingham.ShellDetectionFailure:
        running = ""
    for name in (running, os.path.basename(os.environ.get("SHELL", ""))):
        if name in SHELLS:
            return Shell(name)
    raise Refusal("this shell is not bash, zsh or fish; name one with --shell")


def _data_folder() -> str:
    return f"{os.environ.get('XDG_DATA_HOME') or os.path.expanduser('~/.local/share')}/majordomus"
