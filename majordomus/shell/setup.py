"""Putting the wrapper and the completions where a shell can source them."""

import hashlib
import os
import shlex
from dataclasses import dataclass

import shellingham

from majordomus.errors import Refusal
from majordomus.files import read_bytes, write_atomically
from majordomus.resources import SHARE
from majordomus.text import tilde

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
            if (present := read_bytes(path)) == content:
                continue
            if present is not None:  # It is another release's, or it was edited: there is no telling which.
                write_atomically(f"{path}.{hashlib.sha256(present).hexdigest()[:10]}.old", present)
            write_atomically(path, content, 0o644)

    def missing_lines(self) -> list[str]:
        present = [os.fsdecode(line).strip() for line in (read_bytes(self.rc_file) or b"").splitlines()]
        return [line for line in self.lines() if line not in present]

    def add_to_rc_file(self) -> bool:
        """False if the lines are there already."""
        if not (missing := self.missing_lines()):
            return False
        if os.path.islink(self.rc_file) and not os.path.exists(self.rc_file):
            raise self._cannot_add("a link to nothing")
        if os.path.exists(self.rc_file) and not os.stat(self.rc_file).st_mode & 0o222:
            raise self._cannot_add("read-only")  # Root could write to it all the same.
        comment = "# majordomus: a bare claude, codex or gemini starts with the repository's prompt"
        try:
            _append_paragraph(self.rc_file, [comment, *missing])
        except OSError as error:
            raise self._cannot_add(error.strerror or "cannot be written") from None
        return True

    def _cannot_add(self, cause: str) -> Refusal:
        remedy = f"add the lines that `majordomus shell setup --shell {self.name}` prints wherever that file comes from"
        return Refusal(f"{tilde(self.rc_file)}: {cause}; {remedy}")

    def _word(self, path: str) -> str:
        """From `~` where possible, so that a shared rc file works on other machines."""
        home = os.path.expanduser("~").rstrip("/")
        start, rest = ("~/", path[len(home) + 1 :]) if path.startswith(f"{home}/") else ("", path)
        return start + shlex.quote(rest.replace("\\", "\\\\") if self.name == "fish" else rest)


def detect_shell() -> Shell:
    try:
        running = shellingham.detect_shell()[0]
    except shellingham.ShellDetectionFailure:
        running = ""
    for name in (running, os.path.basename(os.environ.get("SHELL", ""))):
        if name in SHELLS:
            return Shell(name)
    raise Refusal("this shell is not bash, zsh or fish; name one with --shell")


def _append_paragraph(path: str, lines: list[str]) -> None:
    """All of it or none. Appending keeps the file's links and mode."""
    before = read_bytes(path) or b""
    # The empty line also ends a last line that a backslash continues.
    gap = "\n" if before.endswith(b"\n") or not before else "\n\n"
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "ab", buffering=0) as file:
        size, rest = file.tell(), os.fsencode(gap + "\n".join([*lines, ""]))
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            file.truncate(size)
            raise


def _data_folder() -> str:
    return f"{os.environ.get('XDG_DATA_HOME') or os.path.expanduser('~/.local/share')}/majordomus"
