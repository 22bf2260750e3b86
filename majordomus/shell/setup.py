"""Putting the wrapper and the completions where a shell can source them."""

import glob
import hashlib
import os
import re
from dataclasses import dataclass
from typing import NamedTuple

import shellingham

from majordomus.errors import Refusal
from majordomus.files import read_bytes, write_atomically
from majordomus.personal import writing
from majordomus.personal.places import data_folder, shell_word
from majordomus.personal.record import Record, Trace
from majordomus.personal.writing import Edit
from majordomus.resources import SHARE
from majordomus.text import tilde

SHELLS = ("bash", "zsh", "fish")
_COMMENT_START = "# majordomus: a bare"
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
        return f"{data_folder()}/{self.wrapper_name}"

    @property
    def completions(self) -> str:
        return f"{data_folder()}/completions.{self.name}"

    @property
    def rc_file(self) -> str:
        home = os.path.expanduser("~")
        return {
            "bash": f"{home}/.bashrc",
            "zsh": f"{os.environ.get('ZDOTDIR') or home}/.zshrc",
            "fish": f"{os.environ.get('XDG_CONFIG_HOME') or f'{home}/.config'}/fish/config.fish",
        }[self.name]

    def lines(self) -> list[str]:
        words = [shell_word(path, self.name) for path in (self.wrapper, self.completions)]
        if self.name == "fish":
            return [f"if test -r {word}; source {word}; end" for word in words]
        return [f"if [ -r {word} ]; then . {word}; fi" for word in words]

    def shipped_wrapper(self) -> bytes:
        return read_bytes(f"{SHARE}/shell/{self.wrapper_name}") or b""

    def install(self, completions: str) -> None:
        record = Record()
        record.files[self.completions] = Trace(self.name, is_whole=True)
        record.save_with()  # It makes the folder, and remembers that.
        completions = _COMPLETION_GUARDS.get(self.name, "") + completions
        for path, content in (
            (self.wrapper, self.shipped_wrapper()),
            (self.completions, completions.encode()),
        ):
            if (present := read_bytes(path)) == content:
                continue
            if present is not None:  # It is another release's, or it was edited: there is no telling which.
                write_atomically(_copy_name(path, present), present)
            write_atomically(path, content, 0o644)

    def missing_lines(self) -> list[str]:
        present = [os.fsdecode(line).strip() for line in (read_bytes(self.rc_file) or b"").splitlines()]
        return [line for line in self.lines() if line not in present]

    def add_to_rc_file(self) -> bool:
        """False if the lines are there already."""
        if not (missing := self.missing_lines()):
            return False
        remedy = f"add the lines that `majordomus shell setup --shell {self.name}` prints wherever that file comes from"
        writing.require_writable(self.rc_file, remedy)
        record, before = Record(), read_bytes(self.rc_file)
        if _COMMENT_START.encode() not in (before or b""):
            lacked_newline = bool(before and not before.endswith(b"\n"))
            record.files[self.rc_file] = Trace(self.name, is_new=before is None, lacked_newline=lacked_newline)
        record.note_folders_for([self.rc_file])
        record.save_with()
        comment = f"{_COMMENT_START} claude, codex or other agent starts with the repository's prompt"
        try:
            _append_paragraph(self.rc_file, [comment, *missing])
        except OSError as error:
            raise Refusal(f"{tilde(self.rc_file)}: {error.strerror or 'cannot be written'}; {remedy}") from None
        return True

    def rc_file_without_us(self, trace: Trace) -> Edit:
        """Remove only what `--write` added. Removing a line that the person placed could leave an `if` empty."""
        before = writing.read(self.rc_file)
        lines = "|".join(map(re.escape, self.lines()))
        paragraph = re.compile(os.fsencode(rf"(?m)(?:^\r?\n)?^{_COMMENT_START}.*\n(?:(?:{lines})(?:\r?\n|\Z))+"))
        if not before or not (found := list(paragraph.finditer(before))):
            return Edit(self.rc_file, before, before)
        rest = paragraph.sub(b"", before)
        if trace.lacked_newline and len(rest) == found[0].start():
            rest = rest.removesuffix(b"\n")
        goes = not rest and trace.is_new and not os.path.islink(self.rc_file)
        return Edit(self.rc_file, before, None if goes else rest, "take our lines out wherever that file comes from")


class Removal(NamedTuple):
    edits: list[Edit]
    kept: dict[str, str]  # By path, the reason.


def remove_shells(shells: list[Shell]) -> Removal:
    record, edits, kept = Record(), {}, {}
    staying = [one for one in map(Shell, SHELLS) if one not in shells and os.path.exists(one.completions)]
    for shell in shells:
        edits[shell.rc_file] = edit = shell.rc_file_without_us(record.files.get(shell.rc_file, Trace(shell.name)))
        if any(os.fsencode(line) in (edit.after or b"") for line in shell.lines()):
            kept[shell.rc_file] = "lines of ours that you placed yourself, which now do nothing"
        edits[shell.completions] = Edit(shell.completions, writing.read(shell.completions), None)
        record.files = {path: trace for path, trace in record.files.items() if trace.owner != shell.name}
        if any(other.wrapper == shell.wrapper for other in staying):
            continue
        edits[shell.wrapper] = Edit(shell.wrapper, present := writing.read(shell.wrapper), None)
        copies = glob.glob(f"{glob.escape(shell.wrapper)}.*.old") + glob.glob(f"{glob.escape(shell.completions)}.*.old")
        if present is not None and present != shell.shipped_wrapper():
            copies.append(copy := _copy_name(shell.wrapper, present))
            edits[copy] = Edit(copy, writing.read(copy), present)
        kept |= dict.fromkeys(copies, "edited, or another release's; delete it if you do not need it")
    record.save_with(list(edits.values()), removing=True)
    return Removal([edit for edit in edits.values() if edit.after != edit.before and edit.action != "create"], kept)


def _copy_name(path: str, content: bytes) -> str:
    return f"{path}.{hashlib.sha256(content).hexdigest()[:10]}.old"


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
